import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { clientOf, embeddedIPv4, parseAddress } from '../src/keys/address';
import { clockedLimiter, closeLimiters } from './limiters';
import { runsOf, seed } from '../../../test/support/seed';

afterEach(closeLimiters);

async function sameClient(first: string | undefined, second: string | undefined, options = {}) {
  const { limiter } = clockedLimiter({ limit: 1, window: '1m', ...options });
  expect((await limiter.consume({ ip: first })).allowed).toBe(true);
  return !(await limiter.consume({ ip: second })).allowed;
}

function forAll<T>(source: fc.Arbitrary<T>, check: (value: T) => Promise<void>) {
  return fc.assert(fc.asyncProperty(source, check).afterEach(closeLimiters), { seed, numRuns: runsOf(300) });
}

function fields(value: bigint, count: number, bits: number) {
  return Array.from({ length: count }, (_, index) =>
    Number(BigInt.asUintN(bits, value >> BigInt((count - 1 - index) * bits))),
  );
}

function ipv4Spellings(value: bigint) {
  const dotted = fields(value, 4, 8).join('.');
  const hex = fields(value, 2, 16)
    .map((group) => group.toString(16))
    .join(':');
  return [
    dotted,
    `${dotted}:50001`,
    `::ffff:${dotted}`,
    `::FFFF:${hex.toUpperCase()}`,
    `0:0:0:0:0:ffff:${hex}`,
    `[::ffff:${dotted}]:443`,
  ];
}

function ipv6Spellings(value: bigint) {
  const groups = fields(value, 8, 16).map((group) => group.toString(16));
  const full = groups.map((group) => group.padStart(4, '0')).join(':');
  const short = new URL(`http://[${full}]`).hostname.slice(1, -1);
  const dottedTail = `${groups.slice(0, 6).join(':')}:${fields(value, 4, 8).join('.')}`;
  return [full, short, short.toUpperCase(), `[${short}]:8080`, `${short}%eth0`, dottedTail];
}

const ipv4 = fc.bigInt(0n, 2n ** 32n - 1n);

// Runs of zeros exercise `::`; the first group keeps every address clear of the ranges that carry IPv4.
const ipv6 = fc
  .array(fc.oneof(fc.constant(0), fc.nat(0xffff)), { minLength: 7, maxLength: 7 })
  .map((groups) => groups.reduce((value, group) => (value << 16n) | BigInt(group), 0x2a03n));

const spelling = fc.nat(5);

test.each([
  ['203.0.113.7:50001', '203.0.113.7', true],
  ['::ffff:c000:201', '192.0.2.1', true],
  ['::ffff:c000:201', '::ffff:192.0.2.2', false],
  ['2001:db8:0:1::1', '2001:db8:0:ff::2', true],
  ['2001:db8:0:ff::1', '2001:db8:0:100::1', false],
  ['fe80::1%eth0', 'fe80::1%eth1', true],
  ['[2001:db8::1]', '2001:db8::1', true],
  ['::1', '0.0.0.1', false],
  ['64:ff9b::192.0.2.1', '64:ff9b::198.51.100.2', false],
  ['64:ff9b::c000:201', '192.0.2.1', true],
  ['2002:c000:201:ff00::1', '192.0.2.1', true],
  ['2001:0:4136:e378:8000:63bf:3fff:fdd2', '192.0.2.45', true],
  ['2001:db8::5efe:192.0.2.1', '192.0.2.1', false],
  ['64:ff9b:0:1::192.0.2.1', '192.0.2.1', false],
])('%s and %s are one client: %s', async (first, second, expected) => {
  expect(await sameClient(first, second)).toBe(expected);
});

test.each([
  [{ deny: ['192.0.2.0/24'] }, { denied: true }],
  [{ deny: ['64:ff9b::/96'] }, { denied: true }],
  [{ exempt: ['192.0.2.0/24'] }, { rule: 'default' }],
  [{ exempt: ['64:ff9b::/96'] }, { rule: null }],
])('a NAT64 client under %j is %j', async (lists, decision) => {
  const { limiter } = clockedLimiter({ limit: 1, window: '1m', ...lists });
  expect(await limiter.consume({ ip: '64:ff9b::192.0.2.1' })).toMatchObject(decision);
});

test('every spelling of an IPv4 address is one client', () =>
  forAll(fc.tuple(ipv4, spelling, spelling), async ([value, first, second]) => {
    expect(await sameClient(ipv4Spellings(value)[first], ipv4Spellings(value)[second])).toBe(true);
  }));

test('IPv4 addresses one bit apart are two clients, however spelled', () =>
  forAll(fc.tuple(ipv4, fc.nat(31), spelling, spelling), async ([value, bit, first, second]) => {
    const neighbour = value ^ (1n << BigInt(bit));
    expect(await sameClient(ipv4Spellings(value)[first], ipv4Spellings(neighbour)[second])).toBe(false);
  }));

test('every spelling of an IPv6 address is one client, even at /128', () =>
  forAll(fc.tuple(ipv6, spelling, spelling), async ([value, first, second]) => {
    const spellings = ipv6Spellings(value);
    expect(await sameClient(spellings[first], spellings[second], { ipv6Subnet: 128 })).toBe(true);
  }));

test('IPv6 addresses are one client exactly when they share the prefix', () => {
  const subnet = fc.option(fc.integer({ min: 32, max: 127 }), { nil: undefined });
  const offset = fc.oneof(fc.constantFrom(-1, 0), fc.integer({ min: -16, max: 96 }));
  return forAll(
    fc.tuple(ipv6, subnet, offset, spelling),
    async ([value, ipv6Subnet, fromPrefixEnd, index]) => {
      const flippedBit = Math.min(127, (ipv6Subnet ?? 56) + fromPrefixEnd);
      const neighbour = value ^ (1n << BigInt(127 - flippedBit));
      const same = await sameClient(ipv6Spellings(value)[0], ipv6Spellings(neighbour)[index], { ipv6Subnet });
      expect(same).toBe(fromPrefixEnd >= 0);
    },
  );
});

test('a string subject reaches the counter of a request with that address', () => {
  const address = fc.oneof(ipv4.map(ipv4Spellings), ipv6.map(ipv6Spellings));
  return forAll(fc.tuple(address, spelling), async ([spellings, index]) => {
    const { limiter } = clockedLimiter({ limit: 1, window: '1m' });
    await limiter.consume({ ip: spellings[index] });
    expect((await limiter.consume(spellings[0]!)).allowed).toBe(false);
  });
});

test('text that is no address is limited, or refused with that cause', () => {
  const nearMiss = fc.string({ unit: fc.constantFrom(...'019af:.[]% '), maxLength: 50, size: 'max' });
  return forAll(fc.oneof(nearMiss, fc.string({ unit: 'binary' })), async (text) => {
    expect(await sameClient(text, text).catch(({ message }) => message.includes('is no address'))).toBe(true);
  });
});

test('a prefix is written as the address library writes it, since stored keys depend on that', () => {
  const group = fc.oneof(fc.constant(0), fc.nat(0xffff));
  const property = fc.property(
    fc.array(group, { minLength: 8, maxLength: 8 }),
    fc.integer({ min: 1, max: 128 }),
    (parts, subnet) => {
      const text = parts.map((part) => part.toString(16)).join(':');
      const address = parseAddress(text)!;
      fc.pre(typeof address !== 'string' && embeddedIPv4(address) === undefined);
      const network = ipaddr.IPv6.networkAddressFromCIDR(`${text}/${subnet}`);
      expect(clientOf(address, subnet)).toBe(`${network.toRFC5952String()}/${subnet}`);
    },
  );
  fc.assert(property, { seed, numRuns: runsOf(1000) });
});
