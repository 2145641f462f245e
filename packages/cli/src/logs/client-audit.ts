import { addressText, isPrivate, lastOf } from './addresses';
import type { Client } from './client';
import { detached, type LogRecord } from './entry';
import { factOf, namedGetter } from './fields';
import type { ReadOptions } from './flag-use';

/** Every one of the first requests is examined, then one in a prime number, which no rotation of proxies follows. */
const FIRST_REQUESTS = 1000;
const STRIDE = 499;
const MOST_ADDRESSES = 1000;
const FEW_ADDRESSES = 10;
const NEARLY_ALL = 0.9;
/** With fewer requests than this for each address, the addresses may as well be clients. */
const LEAST_REQUESTS_EACH = 10;
const MOST_HOPS = 10;

const CLIENT_HEADERS = ['http_x_real_ip', 'http_cf_connecting_ip', 'http_true_client_ip'].map(
  (name) => [name, namedGetter(name)] as const,
);
const CLIENT_FIELD = /^(?!.*[^\w.-])(?:.*forwarded|xff|.*(?:real|client|connecting)[_-]?ip$)/i;

interface SecondAddress {
  readonly address: string;
  /** The flag that would count it. */
  readonly flag: string;
}

function inForwardedList(ip: string, { hops, followed }: Client): SecondAddress | undefined {
  const nearestFirst = hops.slice(-MOST_HOPS).map(addressText).reverse();
  // The server has already put a forwarded address in the peer's place.
  if (followed === 0 && !isPrivate(ip) && nearestFirst.includes(ip)) return undefined;
  const isOther = (hop: string | undefined, i: number): boolean =>
    i >= followed && hop !== undefined && hop !== ip;
  const outside = nearestFirst.findIndex((hop, i) => isOther(hop, i) && !isPrivate(hop!));
  const place = outside >= 0 ? outside : nearestFirst.findIndex(isOther);
  return place < 0 ? undefined : { address: nearestFirst[place]!, flag: `--trust-proxy ${place + 1}` };
}

function inOtherField(ip: string, record: LogRecord): SecondAddress | undefined {
  const fields = [
    ...CLIENT_HEADERS.map(([name, get]) => [name, get(record)] as const),
    ...Object.entries(record).filter(([name]) => name.length < 64 && CLIENT_FIELD.test(name)),
  ];
  for (const [name, value] of fields) {
    const list = factOf(value) ?? '';
    const address = addressText(lastOf(list));
    if (address !== undefined && !list.split(',').some((hop) => addressText(hop) === ip))
      return { address, flag: `--field ip=${name}` };
  }
  // What follows a combined line often names the upstream server, which is private or has a port.
  const words = typeof record.unnamed === 'string' ? record.unnamed.split(/[\s",=]+/, 100) : [];
  const address = words.find((word) => addressText(word) === word && !isPrivate(word));
  return address === undefined || words.includes(ip)
    ? undefined
    : { address, flag: "--log-format with the server's format, and --trust-proxy 1" };
}

/** Looks in a sample of the requests for signs that a proxy was counted in place of its clients. */
export class ClientAudit {
  private requests = 0;
  private weight = 0;
  private readonly privateWeights = new Map<string, number>();
  private readonly findings = new Map<string, SecondAddress & { ip: string; weight: number }>();
  /** For lines that start with two addresses, the values seen in each place. */
  private readonly firsts = new Set<string>();
  private readonly seconds = new Set<string>();

  constructor(private readonly options: ReadOptions) {}

  /** Whether the next request is in the sample. */
  get isDue(): boolean {
    return this.requests < FIRST_REQUESTS || this.requests % STRIDE === 0;
  }

  skip(): void {
    this.requests++;
  }

  examine(record: LogRecord, client: Client): void {
    const weight = this.requests++ < FIRST_REQUESTS ? 1 : STRIDE;
    this.weight += weight;
    const ip = detached(addressText(client.ip)!);
    const known = this.privateWeights.get(ip);
    if (isPrivate(ip) && (known !== undefined || this.privateWeights.size < MOST_ADDRESSES))
      this.privateWeights.set(ip, (known ?? 0) + weight);

    // A hop that held no address has a warning of its own.
    if (client.isBadHop) return;
    const second =
      inForwardedList(ip, client) ?? (client.followed === 0 ? inOtherField(ip, record) : undefined);
    if (second === undefined || (record.mayBeHost === true && this.isHost(second.address, ip))) return;
    const finding = this.findings.get(second.flag) ?? { ...second, ip, weight: 0 };
    finding.weight += weight;
    if (this.findings.size < MOST_ADDRESSES) this.findings.set(second.flag, finding);
  }

  warnings(): string[] {
    const { trustProxy, fields } = this.options;
    if (trustProxy === 0) return [];
    const [finding] = [...this.findings.values()].sort((a, b) => b.weight - a.weight);
    const crowding = this.crowding();
    const isChosen = trustProxy !== undefined || fields.has('ip');
    if (finding !== undefined && (!isChosen || crowding !== undefined || this.stopsAtProxy(finding))) {
      const { address, ip, flag } = finding;
      const instead = isChosen ? ' instead' : '';
      return [
        `${crowding ?? ''}A line that was counted as ${ip} also has the address ${address}, which could be the client. If ${ip} is your proxy, use ${flag}${instead}. If it is not, --trust-proxy 0 ends this warning.`,
      ];
    }
    if (crowding === undefined) return [];
    return [
      `${crowding}If that is a proxy, its clients were counted as one: log X-Forwarded-For and use --trust-proxy with the number of proxies, or name the client's field with --field ip=NAME. If it is not, --trust-proxy 0 ends this warning.`,
    ];
  }

  /** Whether a flag was given, and most requests still stop at a private address with a public one behind it. */
  private stopsAtProxy({ ip, address, weight }: SecondAddress & { ip: string; weight: number }): boolean {
    return isPrivate(ip) && !isPrivate(address) && weight > this.weight / 2;
  }

  /** A virtual host can be an address too. A server has few of those for many clients, and a proxy the reverse. */
  private isHost(first: string, second: string): boolean {
    if (this.firsts.size < MOST_ADDRESSES) this.firsts.add(detached(first));
    if (this.seconds.size < MOST_ADDRESSES) this.seconds.add(second);
    if (isPrivate(second) && !isPrivate(first)) return false;
    return this.firsts.size < 3 || this.firsts.size <= this.seconds.size;
  }

  private crowding(): string | undefined {
    const busiest = [...this.privateWeights].sort(([, a], [, b]) => b - a).slice(0, FEW_ADDRESSES);
    let weight = 0;
    const count = busiest.findIndex(([, each]) => (weight += each) >= this.weight * NEARLY_ALL) + 1;
    if (count === 0 || this.requests < count * LEAST_REQUESTS_EACH) return undefined;
    const names = busiest.slice(0, Math.min(count, 3)).map(([ip]) => ip);
    const from = count === 1 ? 'one private address' : `${count} private addresses`;
    return `Nearly all requests come from ${from} (${names.join(', ')}${count > 3 ? ', …' : ''}). `;
  }
}
