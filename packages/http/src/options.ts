import * as z from 'zod/mini';
import { type Attrs, type Decision, RateLimiterError } from 'rate-limiter-core';
import type { hooksShape } from 'rate-limiter-core/kernel';
import { addressList, callback, preprocess, wholeNumber } from 'rate-limiter-core/options';

type ReplyOptions<Req, OnLimited, A> = {
  /** Which limit headers to send, or a function that gives your own in their place. Default `'legacy'`. */
  headers?:
    | 'legacy'
    | 'ietf'
    | 'both'
    | 'openai'
    | false
    | ((
        decision: Decision<A & Attrs>,
      ) => Readonly<Record<string, string | number | boolean | null | undefined>> | undefined);
  /** Replaces the text of a 429. */
  message?: string | ((request: Req, decision: Decision<A & Attrs>) => string | PromiseLike<string>);
  /** Writes the reply to a limited request. The status, 429, and the headers are already set. */
  onLimited?: OnLimited;
};

export type MountOptions<Req, OnLimited, A> = ReplyOptions<Req, OnLimited, A> & {
  /** How many proxies stand before the app, or their addresses and CIDR ranges. Default: the framework's setting. */
  trustProxy?: number | string | readonly string[];
  /** The header in which a trusted proxy gives the client's address. Default `'x-forwarded-for'`. */
  ipHeader?: string;
};

const STYLE_ADVICE =
  "must be 'legacy' (X-RateLimit-*, the default), 'ietf' (RateLimit and RateLimit-Policy), 'both', 'openai', false or a function";
const HEADER_ADVICE = "must be a header's name, such as 'cf-connecting-ip'";

export const replyShape = {
  headers: z.optional(
    preprocess(
      (style) => (typeof style === 'string' ? style.toLowerCase() : style),
      z.union(
        [
          z.literal(['legacy', 'ietf', 'both', 'openai', false], STYLE_ADVICE),
          callback<(decision: Decision) => unknown>(),
        ],
        { error: STYLE_ADVICE },
      ),
    ),
  ),
  message: z.optional(
    z.union([z.string(), callback<(request: unknown, decision: Decision) => unknown>()], {
      error: 'must be text or a function that gives text (for another body, use "onLimited")',
    }),
  ),
  onLimited: z.optional(callback<(...context: unknown[]) => unknown>()),
};

export const httpShape = {
  ...replyShape,
  trustProxy: z.optional(
    z.union([wholeNumber(0, 100), addressList], {
      error:
        "must be the number of proxies before the app, or a list of their addresses, such as ['10.0.0.0/8']",
    }),
  ),
  ipHeader: z.optional(z.string(HEADER_ADVICE).check(z.toLowerCase(), z.regex(/^[\w-]+$/, HEADER_ADVICE))),
};

export type HttpSettings = z.output<z.ZodMiniObject<typeof httpShape & typeof hooksShape>>;

export function checkProxyOptions({ ipHeader, trustProxy }: HttpSettings): void {
  if (ipHeader === undefined || trustProxy !== undefined) return;
  const message =
    '"ipHeader" needs "trustProxy": any client can send that header, so say which proxies to believe.';
  throw new RateLimiterError('MISSING_OPTION', message, { option: 'trustProxy' });
}
