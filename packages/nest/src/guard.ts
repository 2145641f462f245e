import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import type { Limiter } from 'rate-limiter-core';
import type { MaybePromise } from 'rate-limiter-core/internal';
import { guardResolver } from './graphql/guard-resolver';
import { guardOrderCheck } from './guard-order';
import type { HandlerLimiters, Mount } from './handler-limiters';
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

function guardRoute(limiter: Mount, context: ExecutionContext): MaybePromise<boolean> {
  const [request, response] = context.getArgs<unknown[]>();
  const goOn = (passed: boolean): MaybePromise<boolean> => {
    if (!passed) return stop();
    const check = guardOrderCheck(limiter, request, context);
    if (check !== undefined) limiter.framework.onEnd(request, response, async () => check(), false);
    return true;
  };
  const passed = limiter.pass(request, response);
  return typeof passed === 'boolean' ? goOn(passed) : passed.then(goOn);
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
    const type = context.getType<string>();
    if (type === 'graphql') return guardResolver(mount, context);
    // Nest also says 'http' for the handlers of a library that names no type, such as a queue's consumers.
    const platform = type === 'http' ? platformOf(context.getArgByIndex(0)) : undefined;
    if (platform !== undefined) return guardRoute(routeLimiterOn(mount, platform), context);
    mount.engine.events.warnOnce(
      'UNSUPPORTED_HANDLER',
      `${context.getClass().name}.${context.getHandler().name} is not limited, because it handles neither a request of Express or Fastify nor a GraphQL field. Limit it, and others like it, with consume() on the limiter from @InjectLimiter(), and mark them with @SkipRateLimit().`,
    );
    return true;
  }
}
