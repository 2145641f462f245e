import type { Type } from '@nestjs/common';
import type { ApplicationConfig, DiscoveryService } from '@nestjs/core';
import {
  classesOf,
  graphqlOptionsOf,
  guardsOf,
  handlerOf,
  isFieldResolver,
  isHandler,
  methodsOf,
} from './discovery';
import { RateLimitGuard } from './guard';
import { declaredOnClass, declaredOnMethod } from './metadata';

const PLACE_THE_GUARD =
  'Add @UseGuards(RateLimitGuard) after the authentication guard, or remove "global: false".';
const CALL_THE_LIMITER = 'Call consume() there, on the limiter from @InjectLimiter().';

interface Method {
  readonly name: string;
  readonly handler: object;
  readonly hasOwnRules: boolean;
  /** Its own, or its class's. */
  readonly hasRules: boolean;
  readonly hasGuard: boolean;
}

function isOurs(guard: unknown): boolean {
  return (
    guard === RateLimitGuard ||
    guard instanceof RateLimitGuard ||
    (guard as Type).prototype instanceof RateLimitGuard
  );
}

function hasGuard(target: object): boolean {
  return guardsOf(target).some(isOurs);
}

function describeMethods(type: Type): Method[] {
  return methodsOf(type).map((method) => {
    const handler = handlerOf(type, method);
    const declared = declaredOnMethod(type.prototype as object, method);
    return {
      name: `${type.name}.${method}`,
      handler,
      hasOwnRules: Boolean(declared),
      hasRules: Boolean(declared ?? declaredOnClass(type)),
      hasGuard: hasGuard(type) || hasGuard(handler),
    };
  });
}

function noEffect(places: readonly { name: string }[], cause: string): string[] {
  if (places.length === 0) return [];
  return [`@RateLimit has no effect on ${places.map(({ name }) => name).join(', ')}, because ${cause}`];
}

/** The ways in which the app's rules do not reach its handlers. */
export function setUpFaults(
  discovery: DiscoveryService,
  config: ApplicationConfig,
  installsGuard: boolean,
): string[] {
  const { served, others } = classesOf(discovery);
  const methods = served.flatMap(describeMethods);
  const handlers = methods.filter(({ handler }) => isHandler(handler));
  const isGlobal = installsGuard || config.getGlobalGuards().some(isOurs);

  const guardsFields = graphqlOptionsOf(discovery).some(({ instance }) =>
    instance.fieldResolverEnhancers?.includes('guards'),
  );
  const servesNothing = (type: Type): boolean =>
    !describeMethods(type).some(({ handler }) => isHandler(handler));
  return [
    ...noEffect(
      [
        ...[...others, ...served.filter(servesNothing)].filter((type) => declaredOnClass(type)),
        ...others.flatMap(describeMethods).filter(({ hasOwnRules }) => hasOwnRules),
        ...methods.filter(({ hasOwnRules, handler }) => hasOwnRules && !isHandler(handler)),
      ],
      `it limits only HTTP routes and GraphQL resolvers. ${CALL_THE_LIMITER}`,
    ),
    ...noEffect(
      handlers.filter(({ hasOwnRules, handler }) => hasOwnRules && !guardsFields && isFieldResolver(handler)),
      `Nest runs no guard on a field resolver. Give GraphQLModule "fieldResolverEnhancers": ['guards', 'interceptors'].`,
    ),
    ...noEffect(
      handlers.filter(
        ({ hasRules, hasGuard, handler }) =>
          hasRules && !hasGuard && !isGlobal && (guardsFields || !isFieldResolver(handler)),
      ),
      `RateLimitGuard does not run there. ${PLACE_THE_GUARD}`,
    ),
  ];
}
