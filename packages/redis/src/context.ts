import type { RemoteStore } from 'rate-limiter-store';
import type { Connection } from './connection/connection';
import type { ScriptRunner } from './connection/script-runner';
import type { Shards } from './connection/shards';
import type { Layout } from './layout';

/** What the parts of a Redis store share. */
export interface RedisContext extends Pick<RemoteStore, 'health' | 'now' | 'unavailable'> {
  readonly layout: Layout;
  readonly connection: Connection;
  readonly shards: Shards;
  readonly scripts: ScriptRunner;
}
