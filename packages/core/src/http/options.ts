import * as z from 'zod/mini';
import { RateLimiterError } from '../errors';
import { Engine } from '../limiter/engine';
import { limiterOver, limiterSchema } from '../limiter/limiter';
import { anyRulesShape, limiterShape, readRules, hooksShape } from '../limiter/options';
import { overloadSchema } from '../overload/options';
import { validate } from '../rules/validate';
import { addressList, callback, fields, preprocess, wholeNumber } from '../rules/values';
import type {
  Attrs,
  Decision,
  Limiter,
  LimiterOptions,
  LimiterSettings,
  OverloadOptions,
  RequestOptions,
} from '../types';

type ReplyOptions<Req, OnLimited, A> = {
  /** Which limit headers to send. Default `'legacy'`. */
  headers?: 'legacy' | 'ietf' | 'both' | false;
  /** Replaces the text of a 429. */
  message?: string | ((request: Req, decision: Decision<A & Attrs>) => string | PromiseLike<string>);
  /** Writes the reply to a limited request. The status, 429, and the headers are already set. */
  onLimited?: OnLimited;
};

export type HttpOptions<Req, OnLimited, A = Attrs> = ReplyOptions<Req, OnLimited, A> & {
  /** How many proxies stand before the app, or their addresses and CIDR ranges. Default: the framework's setting. */
  trustProxy?: number | string | readonly string[];
  /** The header in which a trusted proxy gives the client's address. Default `'x-forwarded-for'`. */
  ipHeader?: string;
  /** Sheds load fairly when the process cannot keep up. It needs no rule. */
  overload?: boolean | OverloadOptions<Req, A & Attrs> | undefined;
} & (
    | (LimiterOptions<Req, A> & { limiter?: undefined })
    | (LimiterSettings<Req, A> & {
        overload: object | boolean;
        limiter?: undefined;
        limit?: undefined;
        window?: undefined;
        rules?: undefined;
      })
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- one limiter may serve several frameworks
    | (RequestOptions<Req, A> & { limiter: Limiter<any, any>; limit?: undefined; rules?: undefined })
  );

const STYLE_ADVICE =
  "must be 'legacy' (X-RateLimit-*, the default), 'ietf' (RateLimit and RateLimit-Policy), 'both' or false";
const HEADER_ADVICE = "must be a header's name, such as 'cf-connecting-ip'";

export const replyShape = {
  headers: z.optional(
    preprocess(
      (style) => (typeof style === 'string' ? style.toLowerCase() : style),
      z.literal(['legacy', 'ietf', 'both', false], STYLE_ADVICE),
    ),
  ),
  message: z.optional(
    z.union([z.string(), callback<(request: unknown, decision: Decision) => unknown>()], {
      error: 'must be text or a function that gives text (for another body, use "onLimited")',
    }),
  ),
  onLimited: z.optional(callback<(...context: unknown[]) => unknown>()),
};

const httpShape = {
  ...replyShape,
  trustProxy: z.optional(
    z.union([wholeNumber(0, 100), addressList], {
      error:
        "must be the number of proxies before the app, or a list of their addresses, such as ['10.0.0.0/8']",
    }),
  ),
  ipHeader: z.optional(z.string(HEADER_ADVICE).check(z.toLowerCase(), z.regex(/^[\w-]+$/, HEADER_ADVICE))),
  overload: overloadSchema,
};

export type HttpSettings = z.output<z.ZodMiniObject<typeof httpShape & typeof hooksShape>>;

/** `ownShape` holds the adapter's own options. */
export function readHttpOptions(
  options: unknown,
  ownShape: z.core.$ZodShape,
): { limiter: Limiter<unknown>; settings: HttpSettings } {
  const own: Record<never, z.ZodMiniType> = ownShape;
  const schema = fields({
    ...anyRulesShape,
    ...limiterShape,
    ...httpShape,
    ...own,
    limiter: z.optional(limiterSchema),
  });
  const settings = validate(schema, options);
  if (settings.ipHeader !== undefined && settings.trustProxy === undefined) {
    const message =
      '"ipHeader" needs "trustProxy": any client can send that header, so say which proxies to believe.';
    throw new RateLimiterError('MISSING_OPTION', message, { option: 'trustProxy' });
  }
  const given = options as Record<string, unknown>;
  if (settings.limiter === undefined) {
    const hasRules = Object.keys(anyRulesShape).some((name) => given[name] !== undefined);
    // `overload: false` is how an app switches the option off, which must not make it ask for a limit.
    const rules = hasRules || given.overload === undefined ? readRules(given) : [];
    return { limiter: limiterOver(new Engine(rules, settings)), settings };
  }

  const option = Object.keys({ ...anyRulesShape, ...limiterShape }).find(
    (name) => given[name] !== undefined && !(name in hooksShape),
  );
  if (option === undefined) return { limiter: settings.limiter, settings };
  const message = `"${option}" cannot stand beside "limiter". Give it to createLimiter().`;
  throw new RateLimiterError('INVALID_OPTION', message, { option });
}
