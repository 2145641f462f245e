import { hasIoredisCommands } from './clients/ioredis';
import { isNodeRedis, missesFailovers } from './clients/node-redis';

/** Why a client that has the right commands could still decide no request. */
export function clientFault(client: object): string | undefined {
  if (!hasIoredisCommands(client) || typeof client.status === 'string') return undefined;
  // Only ioredis-mock has this field. The test of its refusal fails if the field moves.
  return 'shaScripts' in client
    ? "cannot be an ioredis-mock, which cannot run the limiter's scripts. In tests, use memoryStore() or a real Redis"
    : 'is of a kind that the store cannot use, such as node-redis 3. Pass an ioredis 5 or 6 client, or a node-redis 4, 5 or 6 client';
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
