import { Catch, Inject, Optional, UseFilters } from '@nestjs/common';
import { type Attrs, RateLimiterError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/internal';
import { declare } from './metadata';
import { IMPORTED, LIMITER, type RouteOptions } from './options';

type Decorator = ClassDecorator & MethodDecorator;

let warned = false;

/** Nest creates a filter at start-up and calls it for no error of another class, so this check costs a request nothing. */
@Catch(class NeverThrown extends Error {})
class RateLimitModuleCheck {
  constructor(@Optional() @Inject(IMPORTED) imported: true | undefined) {
    if (imported || warned) return;
    warned = true;
    process.emitWarning('@RateLimit has no effect, because no module imports RateLimitModule.forRoot().', {
      type: 'RateLimiterWarning',
      code: 'DECORATOR_NO_EFFECT',
    });
  }

  catch(error: unknown): never {
    throw error;
  }
}

/** Rules for a controller, resolver or handler. A handler's replace its class's, which replace the module's. */
export function RateLimit<A extends object = Attrs>(options: RouteOptions<A>): Decorator {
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
