import { RateLimiterError } from 'rate-limiter-core';
import type { RouteOptions } from './options';

/** What a decorator declared: rules, or `false` for none. */
export type Declared = RouteOptions | false;

const DECLARED = 'rate-limiter-kit:rules';

export function declare(declared: Declared, target: object, method: string | symbol | undefined): void {
  const earlier = Reflect.getOwnMetadata(DECLARED, target, method!) as Declared | undefined;
  if (earlier && declared) {
    const message =
      '@RateLimit is used twice in one place. Give it a list instead: @RateLimit([rule, rule]).';
    throw new RateLimiterError('INVALID_OPTION', message);
  }
  const kept = earlier === false ? false : declared;
  // Under the method's name it outlasts a decorator that replaces the function. On the function it follows a mixin's copy.
  Reflect.defineMetadata(DECLARED, kept, target, method!);
  if (method !== undefined) Reflect.defineMetadata(DECLARED, kept, Reflect.get(target, method) as object);
}

/** A subclass has the rules of its parent, unless it declares its own. */
export function declaredOnClass(type: object): Declared | undefined {
  return Reflect.getMetadata(DECLARED, type) as Declared | undefined;
}

/** A method that overrides another is a new handler, and inherits nothing from it. */
export function declaredOnMethod(prototype: object | null, method: string): Declared | undefined {
  if (prototype === null) return undefined;
  if (!Object.hasOwn(prototype, method))
    return declaredOnMethod(Object.getPrototypeOf(prototype) as object | null, method);
  return (Reflect.getOwnMetadata(DECLARED, prototype, method) ??
    Reflect.getOwnMetadata(DECLARED, Reflect.get(prototype, method) as object)) as Declared | undefined;
}
