// How each process of a run uses Redis.
import { Redis } from 'ioredis';
import type { RedisAccess } from './redis-pair';

/** Twice the default, so that a busy machine is not taken for an outage. */
export const STORE_TIMEOUT_MS = 500;
const RECONNECT_MS = 100;

export function connect({ sentinelPort, natMap }: RedisAccess): Redis {
  return new Redis({
    name: 'main',
    sentinels: [{ host: '127.0.0.1', port: sentinelPort }],
    natMap,
    // With the client's own back-off, the end of an outage would not be known to within the checker's allowance.
    retryStrategy: (): number => RECONNECT_MS,
    sentinelRetryStrategy: (): number => RECONNECT_MS,
  }).on('error', () => undefined);
}
