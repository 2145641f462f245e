import type { Framework } from 'rate-limiter-core/internal';
import { express } from 'rate-limiter-express/framework';
import { fastify } from 'rate-limiter-fastify/framework';
import { node } from 'rate-limiter-node/framework';
import type { PlatformObject } from './options';

export type Platform = Framework<PlatformObject, PlatformObject>;

/** Node's own request is what a GraphQL subscription has. */
export const PLATFORMS: readonly Platform[] = [express, fastify, node];

export function platformOf(request: unknown): Platform | undefined {
  return typeof request === 'object' && request !== null
    ? PLATFORMS.find((platform) => platform.isRequest(request))
    : undefined;
}
