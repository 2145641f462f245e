import { RateLimiterError } from 'rate-limiter-core';
import type { RouteOptions } from './options';

/** What a decorator declared: rules, or `false` for none. */
export type Declared = RouteOptions | false;

const DECLARED = 'rate-limiter-kit:rules';

// It is kept under the method's name, not on its function, which another decorator may replace.
export function declare(declared: Declared, target: object, method: string | symbol | undefined): void {
  const earlier = Reflect.getOwnMetadata(DECLARED, target, method!) as Declared | undefined;
  if (earlier && declared) {
    const message = '@RateLimit is used twice in one place. Give it a list instead: @RateLimit([rule, rule]).';
    throw new RateLimiterError('INVALID_OPTION', message);
  }
  Reflect.defineMetadata(DECLARED, earlier === false ? false : declared, target, method!);
}

/** A subclass has the rules of its parent, unless it declares its own. */
export function declaredOnClass(type: object): Declared | undefined {
  return Reflect.getMetadata(DECLARED, type) as Declared | undefined;
}

/** A method that overrides another is a new handler, and inherits nothing from it. */
export function declaredOnMethod(prototype: object | null, method: string): Declared | undefined {
  if (prototype === null) return undefined;
  return Object.hasOwn(prototype, method)
    ? (Reflect.getOwnMetadata(DECLARED, prototype, method) as Declared | undefined)
    : declaredOnMethod(Object.getPrototypeOf(prototype) as object | null, method);
}
