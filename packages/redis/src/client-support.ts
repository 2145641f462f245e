import { hasIoredisCommands } from './clients/ioredis';
import { isNodeRedis, missesFailovers } from './clients/node-redis';

function problemOf(client: object): string | undefined {
  if (isNodeRedis(client) && missesFailovers(client)) {
    return (
      'This Cluster client, from node-redis 4 or an early node-redis 5, cannot be made to look for a new primary. ' +
      "After a failover, onStoreError may go on answering for that primary's keys. " +
      'Upgrade to node-redis 5.12 or later, or use ioredis.'
    );
  }
  if (!hasIoredisCommands(client) || typeof client.status === 'string') return undefined;
  // Only ioredis-mock has this field. The test of its warning fails if the field moves.
  if ('shaScripts' in client) {
    return (
      "ioredis-mock cannot run the limiter's scripts, so onStoreError will answer every request. " +
      'In tests, leave out "store" to use the memory store, or start a real Redis.'
    );
  }
  return (
    'This Redis client is of a kind that the store cannot use, such as node-redis 3, so onStoreError will answer ' +
    'every request. Pass an ioredis 5 or 6 client, or a node-redis 4, 5 or 6 client.'
  );
}

/** The start-up warning for a client that the store accepts but cannot fully work with. */
export function clientWarning(client: object): { code: string; message: string } | undefined {
  const message = problemOf(client);
  return message === undefined ? undefined : { code: 'UNSUPPORTED_CLIENT', message };
}
