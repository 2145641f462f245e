import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import type { Limiter } from 'rate-limiter-core';
import type { MaybePromise } from 'rate-limiter-core/internal';
import { guardResolver } from './graphql/guard-resolver';
import type { HandlerLimiters, Mount } from './handler-limiters';
import { HANDLER_LIMITERS, type PlatformObject } from './options';
import { platformOf } from './platforms';

/**
 * The refusal has been written. To answer `false` would make Nest throw a 403, and an exception filter would then write
 * a second response. A promise that nothing can settle ends the request here, and is collected with it.
 */
function stop(): Promise<never> {
  return new Promise(() => undefined);
}

/** `RateLimitModule` installs it for every handler, unless it is given `global: false`. */
@Injectable()
export class RateLimitGuard implements CanActivate {
  readonly limiter: Limiter<PlatformObject>;
  private readonly limiters: HandlerLimiters;
  /** A testing module learns its platform only after the providers are made. */
  private readonly onPlatform = new Map<Mount, Mount>();

  constructor(@Inject(HANDLER_LIMITERS) limiters: unknown) {
    this.limiters = limiters as HandlerLimiters;
    this.limiter = this.limiters.main.limiter;
  }

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const mount = this.limiters.for(context.getClass(), context.getHandler());
    if (mount === null) return true;
    const type = context.getType<string>();
    if (type === 'http') return this.guardRoute(mount, context.getArgByIndex(0), context.getArgByIndex(1));
    if (type === 'graphql') return guardResolver(mount, context.getArgs());
    mount.engine.events.warnOnce(
      'UNSUPPORTED_HANDLER',
      `${context.getClass().name}.${context.getHandler().name} is not limited, because it handles "${type}" messages, not HTTP or GraphQL. Limit it with consume() on the limiter from @InjectLimiter(), and mark it with @SkipRateLimit().`,
    );
    return true;
  }

  private guardRoute(mount: Mount, request: unknown, response: unknown): MaybePromise<boolean> {
    let own = this.onPlatform.get(mount);
    if (own === undefined) this.onPlatform.set(mount, (own = mount.in(platformOf(request)!)));
    const passed = own.pass(request, response);
    if (typeof passed === 'boolean') return passed || stop();
    return passed.then((goOn) => goOn || stop());
  }
}
