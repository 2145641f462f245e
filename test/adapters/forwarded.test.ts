import fc from 'fast-check';
import { oneTarget, startApp } from '../support/app';
import { runsOf, seed } from '../support/seed';

const SOCKET = '127.0.0.1';
const PROXIES = ['127.0.0.0/8', '10.0.0.0/8', 'fd00::/8'];

/** What a proxy wrote of one hop. `key` is the counter that it stands for, if it is an address. */
interface Hop {
  node: string;
  key?: string;
  trusted?: boolean;
}

const ipv4 = (network: string, trusted: boolean) =>
  fc.tuple(fc.nat(255), fc.nat(3)).map(([host, form]): Hop => {
    const key = `${network}.${host}`;
    return { key, trusted, node: [key, `${key}:4711`, `[::ffff:${key}]`, `${key}:_hidden`][form]! };
  });

const ipv6 = (network: string, trusted: boolean) =>
  fc.tuple(fc.integer({ min: 1, max: 0xffff }), fc.nat(2)).map(([host, form]): Hop => {
    const ip = `${network}::${host.toString(16)}`;
    return { key: `${ip}/128`, trusted, node: [ip, `[${ip.toUpperCase()}]`, `[${ip}]:4711`][form]! };
  });

const hop = fc.oneof(
  ipv4('10.0.0', true),
  ipv6('fd00', true),
  ipv4('203.0.113', false),
  ipv6('2001:db8', false),
  fc
    .constantFrom('unknown', '_hidden', '203.0.113', '203.0.113.256', '10.0.0.01')
    .map((node): Hop => ({ node })),
);

/** RFC 7239: parameters in any order and letter case, and quotes wherever a value is no token. */
const element = fc
  .tuple(
    hop,
    fc.constantFrom('for', 'For', 'FOR'),
    fc.boolean(),
    fc.shuffledSubarray(['proto=https', 'by=192.0.2.1', 'host="a.example:80"', 'note="\\";for=192.0.2.2"']),
    fc.nat(4),
  )
  .map(([each, name, quoted, others, at]) => {
    const pair = quoted || /[:[]/.test(each.node) ? `${name}="${each.node}"` : `${name}=${each.node}`;
    return { ...each, node: others.toSpliced(at, 0, pair).join(';') };
  });

/** Whatever the client itself sent, open quotes included. */
const forged = fc.string({
  unit: fc.constantFrom('"', '\\', ',', ';', ' ', 'for=', '10.0.0.9', '192.0.2.3'),
});

// Every adapter gives the core the same header text, so one framework will do.
describe.each([
  ['x-forwarded-for', hop],
  ['forwarded', element],
])('%s', (ipHeader, written) => {
  const hops = (minLength: number) => fc.array(written, { minLength, maxLength: 4 });

  async function check(trustProxy: unknown, chains: fc.Arbitrary<Hop[]>, clientIn: (chain: Hop[]) => Hop) {
    const app = await startApp(oneTarget, {
      limit: 1000,
      window: '1h',
      ipv6Subnet: 128,
      ipHeader,
      trustProxy,
    });
    const comma = fc.constantFrom(',', ', ', ' ,\t');
    const property = fc.asyncProperty(forged, chains, comma, async (left, chain, separator) => {
      await app.statuses([{ [ipHeader]: [left, ...chain.map(({ node }) => node)].join(separator) }]);
      expect(app.handled.pop()!.decision!.results[0]!.key).toBe(clientIn(chain).key ?? SOCKET);
    });
    await fc.assert(property, { seed, numRuns: runsOf(60) });
  }

  test.each([1, 3])('with %d trusted hops, the client is that far from the right', (count) =>
    check(count, hops(count), (chain) => chain.at(-count)!),
  );

  test('with a list of proxies, the client is the last hop that is not on it', () => {
    const chains = hops(1).filter((chain) => chain.some(({ trusted }) => !trusted));
    return check(PROXIES, chains, (chain) => chain.findLast(({ trusted }) => !trusted)!);
  });
});
