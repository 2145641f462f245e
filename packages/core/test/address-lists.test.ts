import { BlockList, isIPv4 } from 'node:net';
import fc from 'fast-check';
import { closeLimiters, openLimiter } from './limiters';
import { runsOf, seed } from '../../../test/support/seed';

const SEEDED = { seed, numRuns: runsOf(200) };

function spelled(value: bigint, bits: 32 | 128) {
  const hex = BigInt.asUintN(bits, value)
    .toString(16)
    .padStart(bits / 4, '0');
  return bits === 32 ? Buffer.from(hex, 'hex').join('.') : hex.match(/.{4}/g)!.join(':');
}

test.each([
  ['ipv4', 32, 0xc000_0200n],
  ['ipv6', 128, 0x2001_0db8n << 96n],
] as const)("a list of %s ranges holds what Node's BlockList does", (family, bits, base) => {
  // Mostly small and close together, so that they nest, touch and repeat.
  const range = fc.record({
    value: fc.bigInt(0n, 255n).map((offset) => base + offset),
    hostBits: fc.oneof({ arbitrary: fc.nat(6), weight: 20 }, { arbitrary: fc.nat(bits), weight: 1 }),
  });
  const property = fc.property(fc.array(range, { minLength: 1 }), (ranges) => {
    const oracle = new BlockList();
    for (const { value, hostBits } of ranges) oracle.addSubnet(spelled(value, bits), bits - hostBits, family);
    const deny = ranges.map(({ value, hostBits }) => `${spelled(value, bits)}/${bits - hostBits}`);
    const limiter = openLimiter({ limit: 1000, window: '1m', deny });
    const edges = ranges.flatMap(({ value, hostBits }) => {
      const size = 1n << BigInt(hostBits);
      const first = value - (value % size);
      return [first - 1n, first, first + size - 1n, first + size].map((edge) => spelled(edge, bits));
    });
    expect(edges.filter((ip) => limiter.consumeSync({ ip }).denied)).toEqual(
      edges.filter((ip) => oracle.check(ip, family)),
    );
  });
  fc.assert(property, SEEDED);
  return closeLimiters();
});

test('a damaged IPv6 address is an address exactly when a URL takes it for one, and the same one', () => {
  const limiter = openLimiter({ limit: 1e6, window: '1m', ipv6Subnet: 128 });
  const damaged = fc
    .tuple(fc.ipV6(), fc.nat(40), fc.nat(2), fc.string({ unit: fc.constantFrom(...'01fg:.'), maxLength: 2 }))
    .map(([ip, at, cut, junk]) => ip.slice(0, at) + junk + ip.slice(at + cut))
    .filter((text) => /:.*:/.test(text));
  const property = fc.property(damaged, (ip) => {
    const keyOf = () => limiter.consumeSync({ ip }).results[0]!.key;
    const hostOf = (text: string) => new URL(`http://[${text}]`).hostname;
    if (!URL.canParse(`http://[${ip}]`)) return void expect(keyOf).toThrow('is no address');
    const key = keyOf();
    expect(hostOf(isIPv4(key) ? `::ffff:${key}` : key.replace('/128', ''))).toBe(hostOf(ip));
  });
  fc.assert(property, { ...SEEDED, numRuns: runsOf(2000) });
  return closeLimiters();
});
