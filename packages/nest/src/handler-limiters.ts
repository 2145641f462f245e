import type { Type } from '@nestjs/common';
import { RateLimiterError } from 'rate-limiter-core';
import { type HttpLimiter, routeLimiter } from 'rate-limiter-http';
import { methodsOf } from './discovery';
import { type Declared, declaredOnClass, declaredOnMethod } from './metadata';
import type { PlatformObject } from './options';

export type Mount = HttpLimiter<PlatformObject, PlatformObject>;

/** `null` stands for `@SkipRateLimit()`. */
interface ClassLimiters {
  readonly own: Mount | null;
  readonly byHandler: Map<unknown, Mount | null>;
}

/** Finds the rules that apply to a handler: its own, else its class's, else the module's. */
export class HandlerLimiters {
  private readonly classes = new Map<Type, ClassLimiters>();
  private readonly timesNamed = new Map<string, number>();

  /** `isGlobal` says that the module installs the guard, ahead of the app's own. */
  constructor(
    readonly main: Mount,
    readonly isGlobal: boolean,
  ) {}

  for(type: Type, handler: { name: string }): Mount | null {
    const { own, byHandler } = this.add(type);
    if (byHandler.size === 0) return own;
    // A handler that its constructor has bound is another function, with the method's name.
    const key = byHandler.has(handler) ? handler : handler.name.replace(/^bound /, '');
    const found = byHandler.get(key);
    return found === undefined ? own : found;
  }

  /** Compiles the rules of a class and its methods, and throws if one is invalid. */
  add(type: Type): ClassLimiters {
    let limiters = this.classes.get(type);
    if (limiters === undefined) this.classes.set(type, (limiters = this.compile(type)));
    return limiters;
  }

  private compile(type: Type): ClassLimiters {
    const prototype = type.prototype as Record<string, unknown>;
    let scope: string | undefined;
    const limiterOf = (declared: Declared, suffix: string): Mount | null =>
      declared === false ? null : this.create(`${(scope ??= this.uniqueName(type))}${suffix}`, declared);

    const onClass = declaredOnClass(type);
    const own = onClass === undefined ? this.main : limiterOf(onClass, '');
    const byHandler = new Map<unknown, Mount | null>();
    for (const method of methodsOf(type)) {
      const declared = declaredOnMethod(prototype, method);
      if (declared === undefined) continue;
      const limiter = limiterOf(declared, `.${method}`);
      byHandler.set(prototype[method], limiter).set(method, limiter);
    }
    return { own, byHandler };
  }

  /** Two modules may each have a `UsersController`, and those must not share their counts. */
  private uniqueName(type: Type): string {
    // A mixin's class may have no name, and its rule would then have the name of the module's.
    const name = type.name || 'Anonymous';
    const times = (this.timesNamed.get(name) ?? 0) + 1;
    this.timesNamed.set(name, times);
    return times === 1 ? name : `${name}#${times}`;
  }

  private create(scope: string, options: object): Mount {
    try {
      return routeLimiter(this.main, scope, options);
    } catch (error) {
      if (error instanceof RateLimiterError) error.message = `@RateLimit on ${scope}: ${error.message}`;
      throw error;
    }
  }
}
