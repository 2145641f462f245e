import { Catch, Inject, type OnModuleInit, Optional, UseFilters } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { type AttrName, type Attrs, RateLimiterError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/options';
import { declare } from './metadata';
import { IMPORTED, LIMITER, type RouteOptions } from './options';

type Decorator = ClassDecorator & MethodDecorator;

/** Nest creates a filter at start-up and calls it for no error of another class, so this check costs a request nothing. */
@Catch(class NeverThrown extends Error {})
class RateLimitModuleCheck implements OnModuleInit {
  constructor(
    @Optional() @Inject(IMPORTED) private readonly imported: true | undefined,
    @Optional() @Inject(HttpAdapterHost) private readonly host: HttpAdapterHost | undefined,
  ) {}

  /** A unit test or a worker may load a controller that it never serves. */
  onModuleInit(): void {
    if (this.imported || !this.host?.httpAdapter) return;
    const message =
      '@RateLimit has no effect without its module. Import RateLimitModule.forRoot({ rules: [] }) in the root module.';
    throw new RateLimiterError('INVALID_OPTION', message);
  }

  catch(error: unknown): never {
    throw error;
  }
}

/** Rules for a controller, resolver or handler. A handler's replace its class's, which replace the module's. */
export function RateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RouteOptions<A, R, N>,
): Decorator {
  if (typeof options !== 'object' || options === null) {
    const message = `@RateLimit takes a rule such as { limit: 5, window: '1m' }, or a list of rules; got ${show(options)}.`;
    throw new RateLimiterError('INVALID_OPTION', message);
  }
  return (target: object, method?: string | symbol, descriptor?: PropertyDescriptor): void => {
    declare(options as RouteOptions, target, method);
    UseFilters(RateLimitModuleCheck)(target, method!, descriptor!);
  };
}

/** No rule applies to this controller, resolver or handler. */
export function SkipRateLimit(): Decorator {
  return (target: object, method?: string | symbol): void => declare(false, target, method);
}

/** Injects the module's `Limiter`. */
export function InjectLimiter(): PropertyDecorator & ParameterDecorator {
  return Inject(LIMITER);
}
