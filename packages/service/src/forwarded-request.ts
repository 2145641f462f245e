import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { firstUntrusted, type HopTrust, hopTrustOf } from 'rate-limiter-http';
import { Problem } from './problem';

const METHOD = /^[\w!#$%&'*+.^`|~-]+$/;
/** It holds no space, so a header that came twice does not pass. */
const TARGET = /^(?:\/|[a-z][a-z\d+.-]*:\/\/|\*$)[^ \t]*$/i;
/** What nginx and Apache accept by default. The work of reading a path grows with its length. */
const LONGEST_PATH = 8192;

/** The caller is always believed. `trustProxy` is about the proxies before it. */
export function trustBeyondCaller(trustProxy: number | readonly string[]): HopTrust {
  const trusts = hopTrustOf(trustProxy);
  return (address, hop) => hop === 0 || trusts(address, hop - 1);
}

function badHeader(name: string, value: unknown, meaning: string): Problem {
  const fault = value ? 'is not valid' : 'is missing';
  return new Problem(400, `The header ${name} ${fault}. The proxy must set it to ${meaning}.`, name);
}

/** The client's request, as a proxy's check describes it. */
export class ForwardedRequest {
  readonly ip: string;
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;

  constructor(
    readonly check: IncomingMessage,
    trusts: HopTrust,
  ) {
    const { headers } = check;
    const url = headers['x-forwarded-uri'] as string | undefined;
    if (!url || !TARGET.test(url)) throw badHeader('X-Forwarded-Uri', url, "the request's path and query");
    if (url.length > LONGEST_PATH && url.split('?', 1)[0]!.length > LONGEST_PATH)
      throw new Problem(414, `The path in X-Forwarded-Uri is over ${LONGEST_PATH} bytes.`, 'X-Forwarded-Uri');

    const chain = headers['x-forwarded-for'] as string | undefined;
    const { address } = firstUntrusted(undefined, chain?.split(',') ?? [], trusts, 'x-forwarded-for');
    if (address === undefined) throw badHeader('X-Forwarded-For', chain, "the client's address");

    const method = headers['x-forwarded-method'] as string | undefined;
    if (!method || !METHOD.test(method))
      throw badHeader('X-Forwarded-Method', method, "the request's method");

    const host = headers['x-forwarded-host'] as string | undefined;
    if (host !== undefined) headers.host = host;
    this.ip = address.toString();
    this.method = method.toUpperCase();
    this.url = url;
    this.headers = headers;
  }
}
