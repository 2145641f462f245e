// What the other workspace packages use. Users cannot import this.
export type { Framework } from './http/framework';
export { createGate, type Gate } from './http/gate';
export type { HttpOptions } from './http/options';
export { RouteGates, type RouteOptions } from './http/routes';
export { oneOf } from './rules/values';
