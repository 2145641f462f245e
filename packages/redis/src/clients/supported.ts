import * as z from 'zod/mini';
import type { Client } from './client';
import { hasIoredisCommands, overIoredis } from './ioredis';
import { isNodeRedis, missesFailovers, type NodeRedis, overNodeRedis } from './node-redis';

export const clientSchema = z
  .custom<object>((client) => client != null && (hasIoredisCommands(client) || isNodeRedis(client)), {
    error: 'must be an ioredis or node-redis client',
    abort: true,
  })
  .check(
    z.refine(
      (client) => !hasIoredisCommands(client) || typeof client.status === 'string',
      'is of a kind that the store cannot use, such as ioredis-mock or node-redis 3. Pass an ioredis 5 or 6 client, ' +
        'or a node-redis 4, 5 or 6 client. In tests, use memoryStore() or a real Redis',
    ),
  );

export function clientOver(client: object): Client {
  return hasIoredisCommands(client) ? overIoredis(client) : overNodeRedis(client as NodeRedis);
}

/** The start-up warning for a client that works until a failover. */
export function clientWarning(client: object): { code: string; message: string } | undefined {
  if (!isNodeRedis(client) || !missesFailovers(client)) return undefined;
  const message =
    'This Cluster client, from node-redis 4 or an early node-redis 5, cannot be made to look for a new primary. ' +
    "After a failover, onStoreError may go on answering for that primary's keys. " +
    'Upgrade to node-redis 5.12 or later, or use ioredis.';
  return { code: 'UNSUPPORTED_CLIENT', message };
}
