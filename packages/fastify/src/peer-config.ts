import type { FastifyInstance } from 'fastify';

const OUR_FIELDS = ['limit', 'window', 'rules'];

/** Whether a route's `config.rateLimit` is meant for `@fastify/rate-limit`, which reads the same property. */
export function isPeerConfig(scope: FastifyInstance, config: unknown): boolean {
  return (
    typeof config === 'object' &&
    config !== null &&
    !Array.isArray(config) &&
    !OUR_FIELDS.some((field) => field in config) &&
    scope.hasPlugin('@fastify/rate-limit')
  );
}
