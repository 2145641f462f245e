import { createHash, randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import type { FailoverConnection } from './failover';
import type { Layout } from './layout';
import { spreadOf } from './shard-survey';

/** The slot of every key on a plain client, until its server turns out to be sharded. */
const WHOLE_SERVER = 0;
const HASH_TAG = /\{([^}]+)\}/;
/** How long the result of a survey stands if it settled nothing. */
const SURVEY_AGAIN_MS = 1000;
/** A client may lose a call and never say so. */
const SURVEY_LOST_MS = 10_000;
const IGNORES_TAGS =
  'The proxy in front of Redis sends keys with the same hash tag to different servers, so no count would hold. ' +
  'Set hash_tag: "{}" in its pool.';

/** A connection whose one endpoint may stand in front of several shards. */
export interface ShardedConnection extends FailoverConnection {
  /**
   * Finds out whether the endpoint hides shards. Nothing may be charged until the result has settled, and there is none
   * once that is known. It rejects if the endpoint cannot be used. `onReply` hears of each round trip.
   */
  survey(onReply: () => void): Promise<void> | undefined;
  /** Whether `slot` was handed out before the endpoint turned out to have shards, so its keys may be on several. */
  mixes(slot: number): boolean;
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
export function withSharding(
  connection: FailoverConnection,
  layout: Layout,
  sharded: boolean,
): ShardedConnection {
  const onlySlot = connection.slotOf('{0}');
  // A Cluster client sees the shards for itself.
  if (onlySlot !== connection.slotOf('{1}'))
    return {
      ...connection,
      survey: () => undefined,
      mixes: () => false,
      hidesShards: () => false,
      splitsOn: () => false,
    };

  // The salt keeps clients from choosing two keys that get the same number.
  const salt = randomBytes(12).toString('base64');
  const slotOfTag = (key: string): number =>
    1 +
    createHash('sha1')
      .update(salt + (HASH_TAG.exec(key)?.[1] ?? key))
      .digest()
      .readUIntBE(0, 6);
  let split = sharded;
  let known = false;
  let last: { result: Promise<void> | undefined; untilMs: number; readonly generation: number } | undefined;

  const look = async (onReply: () => void): Promise<void> => {
    if (!split) {
      const spread = await spreadOf('many', connection, layout);
      onReply();
      known = spread === 'together';
      if (spread !== 'apart') return;
      split = true;
    }
    const spread = await spreadOf('one', connection, layout);
    onReply();
    if (spread === 'apart') throw new Error(IGNORES_TAGS);
    known = spread === 'together';
  };

  return {
    ...connection,
    survey(onReply): Promise<void> | undefined {
      if (known) return undefined;
      const generation = connection.generation();
      if (last?.generation === generation && performance.now() < last.untilMs) return last.result;
      const result = look(onReply);
      const survey: typeof last = (last = {
        result,
        untilMs: performance.now() + SURVEY_LOST_MS,
        generation,
      });
      result.then(
        // A server that takes no writes can still answer a peek.
        () => Object.assign(survey, { result: undefined, untilMs: performance.now() + SURVEY_AGAIN_MS }),
        (error: Error) =>
          (survey.untilMs = error.message === IGNORES_TAGS ? performance.now() + SURVEY_AGAIN_MS : 0),
      );
      return result;
    },
    mixes: (slot) => split && slot === WHOLE_SERVER,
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
