import type { Type } from '@nestjs/common';
import { type DiscoveryService, MetadataScanner } from '@nestjs/core';

// The keys of Nest's own metadata and providers.
export const GUARDS = '__guards__';
const ROUTE_PATH = 'path';
const RESOLVER_TYPE = 'graphql:resolver_type';
const FIELD_RESOLVER = 'graphql:resolve_property';
const REFERENCE_RESOLVER = 'graphql:resolve_reference';
const GRAPHQL_OPTIONS = 'GqlModuleOptions';

export interface AppClasses {
  /** Controllers and GraphQL resolvers. */
  readonly served: Type[];
  readonly others: Type[];
}

export interface GraphqlOptions {
  readonly fieldResolverEnhancers?: readonly string[];
}

export function methodsOf({ prototype }: Type): string[] {
  return new MetadataScanner().getAllMethodNames(prototype as object);
}

export function handlerOf({ prototype }: Type, method: string): object {
  return (prototype as Record<string, object>)[method]!;
}

export function guardsOf(target: object): unknown[] {
  return (Reflect.getMetadata(GUARDS, target) ?? []) as unknown[];
}

export function isRoute(handler: object): boolean {
  return Reflect.hasMetadata(ROUTE_PATH, handler);
}

export function isFieldResolver(handler: object): boolean {
  return Reflect.hasMetadata(FIELD_RESOLVER, handler) || Reflect.hasMetadata(REFERENCE_RESOLVER, handler);
}

/** Whether Nest calls this method for an HTTP request or a GraphQL field. */
export function isHandler(handler: object): boolean {
  return isRoute(handler) || Reflect.hasMetadata(RESOLVER_TYPE, handler) || isFieldResolver(handler);
}

function isResolver(type: Type): boolean {
  const handlers = methodsOf(type).map((method) => handlerOf(type, method));
  return [type, ...handlers].some((target) => Reflect.hasMetadata(RESOLVER_TYPE, target));
}

export function classesOf(discovery: DiscoveryService): AppClasses {
  const typesOf = (wrappers: { metatype: unknown }[]): Type[] =>
    [...new Set(wrappers.map(({ metatype }) => metatype as Type | null))].filter(
      (type): type is Type => type?.prototype !== undefined,
    );
  const providers = typesOf(discovery.getProviders());
  return {
    served: [...typesOf(discovery.getControllers()), ...providers.filter(isResolver)],
    others: providers.filter((type) => !isResolver(type)),
  };
}

/** One for each `GraphQLModule`. Its `instance` is there only once the app has started. */
export function graphqlOptionsOf(discovery: DiscoveryService): { readonly instance: GraphqlOptions }[] {
  return discovery.getProviders().filter(({ token }) => token === GRAPHQL_OPTIONS);
}
