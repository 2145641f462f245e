import { rowIdOf } from 'rate-limiter-store';

// Which object holds what. This is a stored format: any change here loses the counts.

/**
 * A fixed number of objects, and not one for each key, because a namespace cannot list its objects. `blocked`, `resetAll`,
 * `unlock` and the dashboard would need an index, which costs a written row for each key, as would each key's own table and
 * alarm. A shard is also warm when a new client comes. A hot key is bound to one object either way, and here it slows
 * only the keys of its shard. More shards would make every listing slower.
 */
export const SHARDS = 32;

/** It goes by the key alone, so that the rules and markers of one key are decided in one step. */
export function shardOf(key: string): number {
  return parseInt(rowIdOf(key).slice(0, 2), 16) % SHARDS;
}

export function counterObject(shard: number): string {
  return `counters ${shard}/${SHARDS}`;
}

/** Every isolate polls the overrides, so documents stay off the objects that decide. */
export function documentObject(space: string): string {
  return `documents ${space}`;
}
