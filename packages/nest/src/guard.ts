import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import { type Limiter, type MaybePromise, RateLimiterError } from 'rate-limiter-core';
import { passEarly } from 'rate-limiter-http';
import { countIfAnswered } from './answered';
import { isRoute } from './discovery';
import { guardResolver } from './graphql/guard-resolver';
import type { HandlerLimiters, Mount } from './handler-limiters';
import { decideLast, hasLastGuard, takeDeferred } from './last-guard';
import { HANDLER_LIMITERS, type PlatformObject } from './options';
import { perPlatform, platformOf } from './platforms';

/** A testing module learns its platform only after the providers are made, so each request says which it is. */
const routeLimiterOn = perPlatform((mount, platform) => mount.in(platform));

/**
 * The refusal has been written. To answer `false` would make Nest throw a 403, and an exception filter would then write
 * a second response. A promise that nothing can settle ends the request here, and is collected with it.
 */
function stop(): Promise<never> {
  return new Promise(() => undefined);
}

function orStop(passed: MaybePromise<boolean>): MaybePromise<boolean> {
  return typeof passed === 'boolean' ? passed || stop() : passed.then(orStop);
}

/** With an `owner`, the rules that lack their key wait for the other guards. */
function guardRoute(
  limiter: Mount,
  context: ExecutionContext,
  owner: object | undefined,
): MaybePromise<boolean> {
  const [request, response] = context.getArgs<unknown[]>();
  if (owner === undefined) return orStop(limiter.pass(request, response));
  const passed = passEarly(limiter, request, response, (deferred) => {
    decideLast(context, owner, () => orStop(deferred.pass()));
    countIfAnswered(deferred, request, response);
  });
  return orStop(passed);
}

/** `RateLimitModule` installs it for every handler, unless it is given `global: false`. */
@Injectable()
export class RateLimitGuard implements CanActivate {
  readonly limiter: Limiter<PlatformObject>;
  private readonly limiters: HandlerLimiters;

  constructor(@Inject(HANDLER_LIMITERS) limiters: unknown) {
    this.limiters = limiters as HandlerLimiters;
    this.limiter = this.limiters.main.limiter;
  }

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const mount = this.limiters.for(context.getClass(), context.getHandler());
    if (mount === null) return true;
    // Where the app has placed the guard itself, every rule is decided.
    const decideDeferred = takeDeferred(context, this.limiters);
    if (decideDeferred !== undefined) return decideDeferred();
    const owner = this.limiters.isGlobal && hasLastGuard(context) ? this.limiters : undefined;
    const type = context.getType<string>();
    if (type === 'graphql') return guardResolver(mount, context, owner);
    // Nest also says 'http' for the handlers of a library that names no type, such as a queue's consumers.
    const platform = type === 'http' ? platformOf(context.getArgByIndex(0)) : undefined;
    if (platform !== undefined) return guardRoute(routeLimiterOn(mount, platform), context, owner);
    // The module's rules are not for message handlers, and a decorator on one is refused at start-up.
    if (!isRoute(context.getHandler())) return true;
    const message = `${context.getClass().name}.${context.getHandler().name} cannot be limited, because its request is not one of Express, Fastify or Node. Mark it with @SkipRateLimit(), and call consume() on the limiter from @InjectLimiter().`;
    throw new RateLimiterError('INVALID_ARGUMENT', message);
  }
}
