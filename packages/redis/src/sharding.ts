import { createHash, randomBytes } from 'node:crypto';
import type { Connection } from './connection';

/** The slot of every key on a plain client, until its server turns out to be sharded. */
const WHOLE_SERVER = 0;
const HASH_TAG = /\{([^}]+)\}/;

/** A connection whose one endpoint may stand in front of several shards. */
export interface ShardedConnection extends Connection {
  /** Whether the endpoint is known to have shards that the client cannot see. */
  hidesShards(): boolean;
  /**
   * Whether `error` refused a call to `slot` for mixing the keys of several shards. If so, nothing was run,
   * and `slotOf` keeps those keys apart from now on.
   */
  splitsOn(error: Error, slot: number): boolean;
}

/**
 * Behind such an endpoint each hash tag is a slot of its own. Cluster's slots would not do, because a proxy such as
 * twemproxy has its own hash function, and may send two tags of one Cluster slot to different shards.
 */
export function withSharding(connection: Connection, sharded: boolean): ShardedConnection {
  const onlySlot = connection.slotOf('{0}');
  // A Cluster client sees the shards for itself.
  if (onlySlot !== connection.slotOf('{1}'))
    return { ...connection, hidesShards: () => false, splitsOn: () => false };

  // The salt keeps clients from choosing two keys that get the same number.
  const salt = randomBytes(12).toString('base64');
  const slotOfTag = (key: string): number =>
    1 +
    createHash('sha1')
      .update(salt + (HASH_TAG.exec(key)?.[1] ?? key))
      .digest()
      .readUIntBE(0, 6);
  let split = sharded;
  return {
    ...connection,
    slotOf: (key) => (split ? slotOfTag(key) : WHOLE_SERVER),
    nodeOf: () => connection.nodeOf(onlySlot),
    hidesShards: () => split,
    splitsOn(error, slot): boolean {
      if (slot !== WHOLE_SERVER || !error.message.includes('CROSSSLOT')) return false;
      split = true;
      return true;
    },
  };
}
