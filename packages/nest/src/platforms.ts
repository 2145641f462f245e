import { express } from 'rate-limiter-express/framework';
import { fastify } from 'rate-limiter-fastify/framework';
import type { Framework } from 'rate-limiter-http';
import { node } from 'rate-limiter-node/framework';
import type { Mount } from './handler-limiters';
import type { PlatformObject } from './options';

export type Platform = Framework<PlatformObject, PlatformObject>;

/** Node's own request is what a GraphQL subscription has. */
export const PLATFORMS: readonly Platform[] = [express, fastify, node];

export function platformOf(request: unknown): Platform | undefined {
  return typeof request === 'object' && request !== null
    ? PLATFORMS.find((platform) => platform.isRequest(request))
    : undefined;
}

/** Calls `create` once for each mount and platform. */
export function perPlatform<T>(create: (mount: Mount, platform: Platform) => T): typeof create {
  const created = new Map(PLATFORMS.map((platform) => [platform, new WeakMap<Mount, T>()]));
  return (mount, platform) => {
    const byMount = created.get(platform)!;
    let value = byMount.get(mount);
    if (value === undefined) byMount.set(mount, (value = create(mount, platform)));
    return value;
  };
}
