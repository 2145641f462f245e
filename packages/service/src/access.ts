import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { Problem } from './problem';

const TOKEN_HEADER = 'X-Rate-Limiter-Token';

/** Throws for a request that may not use a guarded route. */
export type Guard = (req: IncomingMessage) => void;

/** Digests are of one length, so the time tells nothing of the secret, not even its length. */
function matcherOf(secret: string): (given: string) => boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const expected = digest(secret);
  return (given) => timingSafeEqual(digest(given), expected);
}

export function tokenGuard(token: string): Guard {
  const matches = matcherOf(token);
  return ({ headers }) => {
    const given = headers['x-rate-limiter-token'] as string | undefined;
    if (given === undefined || !matches(given)) {
      const fault = given === undefined ? 'missing' : 'wrong';
      throw new Problem(401, `The header ${TOKEN_HEADER} is ${fault}.`, TOKEN_HEADER);
    }
    // Neither `attrs` nor a rule's key may see it.
    headers['x-rate-limiter-token'] = undefined;
  };
}

/**
 * A web page can reach a loopback port by pointing its own name at 127.0.0.1. The browser then sends that name with this
 * port. A proxy may pass on any name, but with the port that its own client used.
 */
export function rebindingGuard(): Guard {
  let lastGood: string | undefined;
  return ({ headers: { host }, socket }) => {
    if (host === undefined || host === lastGood) return;
    const [, name = '', port = '80'] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(host) ?? [];
    if (Number(port) === socket.localPort && name.toLowerCase() !== 'localhost' && isIP(name) === 0) {
      const message = 'The header Host must be localhost or an address, unless RATE_LIMITER_TOKEN is set.';
      throw new Problem(421, message, 'Host');
    }
    lastGood = host;
  };
}

/** HTTP Basic authentication, under any user name. */
export function passwordCheck(password: string): (req: IncomingMessage, res: ServerResponse) => boolean {
  const matches = matcherOf(password);
  return ({ headers }, res) => {
    const pair = Buffer.from(
      /^basic +(.*)/i.exec(headers.authorization ?? '')?.[1] ?? '',
      'base64',
    ).toString();
    if (matches(pair.slice(pair.indexOf(':') + 1))) return true;
    res.setHeader('www-authenticate', 'Basic realm="rate-limiter", charset="UTF-8"');
    return false;
  };
}
