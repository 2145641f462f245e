import * as z from 'zod/mini';
import {
  type Attrs,
  type AttrsSource,
  type CheckedNaming,
  type Limiter,
  type LimiterOptions,
  type LimiterSettings,
  type OverloadOptions,
  RateLimiterError,
  type RequestOptions,
} from 'rate-limiter-core';
import { anyRulesShape, hooksShape, limiterShape, readRules, type Settings } from 'rate-limiter-core/kernel';
import { fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import {
  checkProxyOptions,
  type Framework,
  HttpLimiter,
  httpShape,
  type MountOptions,
} from 'rate-limiter-http';
import { OverloadGuard, overloadSchema } from 'rate-limiter-overload';
import { assemble } from './assemble';
import { limiterOver, limiterSchema, partsOf } from './limiter';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- one limiter may serve several frameworks
type AnyLimiter = Limiter<any, any>;

export type HttpOptions<Req, OnLimited, A = Attrs, R = unknown, N extends string = never> = MountOptions<
  Req,
  OnLimited,
  A
> & {
  /** Sheds load fairly when the process cannot keep up. It needs no rule. */
  overload?: boolean | OverloadOptions<Req, A & Attrs, CheckedNaming<N>> | undefined;
} & (
    | (LimiterOptions<Req, A, R, N> & { limiter?: undefined })
    | (LimiterSettings<Req, A, R, N> & {
        overload: object | boolean;
        limiter?: undefined;
        limit?: undefined;
        window?: undefined;
        rules?: undefined;
      })
    | (RequestOptions<Req, A> &
        AttrsSource<Req, R, N> & { limiter: AnyLimiter; limit?: undefined; rules?: undefined })
  );

function ownLimiter(given: Record<string, unknown>, settings: Settings): Limiter<unknown> {
  const hasRules = Object.keys(anyRulesShape).some((name) => given[name] !== undefined);
  // `overload: false` is how an app switches the option off, which must not make it ask for a limit.
  return limiterOver(assemble(hasRules || given.overload === undefined ? readRules(given) : [], settings));
}

function checkBesideLimiter(given: Record<string, unknown>): void {
  const option = Object.keys({ ...anyRulesShape, ...limiterShape }).find(
    (name) => given[name] !== undefined && !(name in hooksShape),
  );
  if (option === undefined) return;
  const message = `"${option}" cannot stand beside "limiter". Give it to createLimiter().`;
  throw new RateLimiterError('INVALID_OPTION', message, { option });
}

/** Reads an adapter's options, and mounts a limiter by them. `ownShape` holds the options of that adapter alone. */
export function createHttpLimiter<Req, Res>(
  framework: Framework<Req, Res>,
  options: unknown,
  ownShape: z.core.$ZodShape = {},
): HttpLimiter<Req, Res> {
  const own: Record<never, z.ZodMiniType> = ownShape;
  const schema = fields({
    ...anyRulesShape,
    ...limiterShape,
    ...httpShape,
    overload: overloadSchema,
    ...own,
    limiter: z.optional(limiterSchema),
  });
  const settings = validate(schema, options);
  checkProxyOptions(settings);
  if (settings.overload) refuseOnWorkers('overload');
  const given = options as Record<string, unknown>;
  if (settings.limiter !== undefined) checkBesideLimiter(given);
  const limiter = settings.limiter ?? ownLimiter(given, settings);
  const { kernel, waiting, overloadControllers } = partsOf(limiter)!;
  const admission = settings.overload && new OverloadGuard(settings.overload, kernel);
  if (admission !== undefined) overloadControllers.push(admission.controller);
  return new HttpLimiter(framework, { limiter, kernel, waiting, settings, admission });
}
