import { platform } from 'rate-limiter-core/platform';
import type { Layout } from '../layout';
import type { Connection } from './connection';
import { spreadOf } from './shard-survey';

/** The hash slot of every key on a plain client, until its server turns out to be sharded. */
const WHOLE_SERVER = 0;
const HASH_TAG = /\{([^}]+)\}/;
/** How long the result of a survey stands if it settled nothing. */
const SURVEY_AGAIN_MS = 1000;
/** A client may lose a call and never say so. */
const SURVEY_LOST_MS = 10_000;
const IGNORES_TAGS =
  'The proxy in front of Redis sends keys with the same hash tag to different servers, so no count would hold. ' +
  'Set hash_tag: "{}" in its pool.';

/**
 * Where keys are. A Cluster client sees the shards for itself, but one endpoint may stand in front of several. Behind it,
 * each hash tag is a hash slot of its own, because a proxy such as twemproxy has its own hash function.
 */
export class Shards {
  /** Whether the endpoint is known to have shards that the client cannot see. */
  hidden: boolean;
  /** Set if the client puts all keys in one hash slot. */
  private readonly onlyHashSlot: number | undefined;
  /** It keeps clients from choosing two keys that get the same number. */
  private readonly salt = platform.randomText(12, 'base64url');
  private known: boolean;
  private last:
    { result: Promise<void> | undefined; untilMs: number; readonly generation: number } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly layout: Layout,
    sharded: boolean,
  ) {
    const hashSlot = connection.client.hashSlotOf('{0}');
    this.known = hashSlot !== connection.client.hashSlotOf('{1}');
    this.onlyHashSlot = this.known ? undefined : hashSlot;
    this.hidden = sharded && !this.known;
  }

  hashSlotOf(key: string): number {
    if (this.onlyHashSlot === undefined) return this.connection.client.hashSlotOf(key);
    if (!this.hidden) return WHOLE_SERVER;
    const digest = platform.hash('sha1', this.salt + (HASH_TAG.exec(key)?.[1] ?? key), 'hex');
    return 1 + parseInt(digest.slice(0, 12), 16);
  }

  nodeOf(hashSlot: number): string {
    return this.connection.client.nodeOf(this.onlyHashSlot ?? hashSlot);
  }

  /** Whether `hashSlot` was handed out before the endpoint turned out to have shards, so its keys may be on several. */
  mixes(hashSlot: number): boolean {
    return this.hidden && hashSlot === WHOLE_SERVER;
  }

  /**
   * Whether `error` refused a call for mixing the keys of several shards. If so, nothing was run, and `hashSlotOf` keeps
   * those keys apart from now on.
   */
  splitsOn(error: Error, hashSlot: number): boolean {
    if (this.onlyHashSlot === undefined || hashSlot !== WHOLE_SERVER || !error.message.includes('CROSSSLOT'))
      return false;
    return (this.hidden = true);
  }

  /**
   * Finds out whether the endpoint hides shards. Nothing may be charged until the result has settled, and there is none
   * once that is known. It rejects if the endpoint cannot be used. `onReply` hears of each round trip.
   */
  survey(onReply: () => void): Promise<void> | undefined {
    if (this.known) return undefined;
    const { clock } = platform;
    const { generation } = this.connection;
    if (this.last?.generation === generation && clock.nowMs() < this.last.untilMs) return this.last.result;
    const result = this.look(onReply);
    const survey = (this.last = { result, untilMs: clock.nowMs() + SURVEY_LOST_MS, generation });
    result.then(
      // A server that takes no writes can still answer a peek.
      () => Object.assign(survey, { result: undefined, untilMs: clock.nowMs() + SURVEY_AGAIN_MS }),
      (error: Error) =>
        (survey.untilMs = error.message === IGNORES_TAGS ? clock.nowMs() + SURVEY_AGAIN_MS : 0),
    );
    return result;
  }

  private async look(onReply: () => void): Promise<void> {
    const tags = this.hidden ? 'one' : 'many';
    const spread = await spreadOf(tags, this.connection.client, this.layout);
    onReply();
    this.known = spread === 'together';
    if (spread !== 'apart') return;
    if (tags === 'one') throw new Error(IGNORES_TAGS);
    this.hidden = true;
    return this.look(onReply);
  }
}
