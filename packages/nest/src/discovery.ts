import type { Type } from '@nestjs/common';
import type { ApplicationConfig, DiscoveryService } from '@nestjs/core';
import { RateLimitGuard } from './guard';
import { methodsOf } from './handler-limiters';
import { declaredOnClass, declaredOnMethod } from './metadata';

// Nest's own metadata keys.
const GUARDS = '__guards__';
const RESOLVER_TYPE = 'graphql:resolver_type';

export interface AppClasses {
  readonly controllers: Type[];
  readonly resolvers: Type[];
  readonly others: Type[];
}

function handlersOf(type: Type): object[] {
  return methodsOf(type).map((method) => (type.prototype as Record<string, object>)[method]!);
}

function isResolver(type: Type): boolean {
  return [type, ...handlersOf(type)].some((target) => Reflect.hasMetadata(RESOLVER_TYPE, target));
}

export function classesOf(discovery: DiscoveryService): AppClasses {
  const typesOf = (wrappers: { metatype: unknown }[]): Type[] =>
    [...new Set(wrappers.map(({ metatype }) => metatype as Type | null))].filter(
      (type): type is Type => type?.prototype !== undefined,
    );
  const providers = typesOf(discovery.getProviders());
  return {
    controllers: typesOf(discovery.getControllers()),
    resolvers: providers.filter(isResolver),
    others: providers.filter((type) => !isResolver(type)),
  };
}

function hasRules(type: Type): boolean {
  return Boolean(declaredOnClass(type)) || methodsOf(type).some((method) => declaredOnMethod(type.prototype, method));
}

function isOurs(guard: unknown): boolean {
  return guard === RateLimitGuard || guard instanceof RateLimitGuard || (guard as Type).prototype instanceof RateLimitGuard;
}

function isGuarded(target: object): boolean {
  return ((Reflect.getMetadata(GUARDS, target) ?? []) as unknown[]).some(isOurs);
}

/** The ways in which the app's rules do not reach its handlers. */
export function setUpFaults(classes: AppClasses, config: ApplicationConfig): string[] {
  const faults = classes.others
    .filter(hasRules)
    .map(
      ({ name }) =>
        `@RateLimit has no effect on ${name}, which is neither a controller nor a GraphQL resolver. Call consume() on the limiter from @InjectLimiter() there.`,
    );
  if (config.getGlobalGuards().some(isOurs)) return faults;

  const advice = 'Add @UseGuards(RateLimitGuard) after the authentication guard, or remove "global: false".';
  const served = [...classes.controllers, ...classes.resolvers];
  if (!served.some((type) => [type, ...handlersOf(type)].some(isGuarded)))
    return [...faults, `Nothing is limited, because RateLimitGuard is not in use. ${advice}`];
  const unguarded = served.filter((type) => {
    const prototype = type.prototype as Record<string, object>;
    const guarded = (method: string): boolean => isGuarded(prototype[method]!);
    if (isGuarded(type)) return false;
    const own = methodsOf(type).filter((method) => declaredOnMethod(prototype, method));
    return !own.every(guarded) || (Boolean(declaredOnClass(type)) && !methodsOf(type).some(guarded));
  });
  return [
    ...faults,
    ...unguarded.map(({ name }) => `A @RateLimit in ${name} has no effect, because RateLimitGuard does not run there. ${advice}`),
  ];
}
