import calculateSlot from 'cluster-key-slot';
import { type Timeout, toError } from 'rate-limiter-core';
import { groupBy, type Pages, type StoredBlock, type StoredKey } from 'rate-limiter-store';
import type { RedisContext } from './context';
import { parseKeyName, SUFFIXES } from './layout';
import { BLOCKED_SCRIPT } from './scripts';

const HASH_SLOTS = 16_384;
/** Requests share the connection, and must not queue behind more calls than this. */
const CALLS_AT_ONCE = 256;
const NAMES_PER_STEP = 2000;

/** A hash tag that leads to each of `places`. */
function tagForEach<T>(places: readonly T[], placeOf: (tag: string) => T): string[] {
  const unmet = new Set(places);
  const tags: string[] = [];
  // The numbers below 110,000 reach every hash slot.
  for (let n = 0; unmet.size > 0 && n < 110_000; n++)
    if (unmet.delete(placeOf(`{${n}}`))) tags.push(`{${n}}`);
  return tags;
}

async function inGroups<T>(items: readonly T[], call: (item: T) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length; at += CALLS_AT_ONCE)
    await Promise.all(items.slice(at, at + CALLS_AT_ONCE).map(call));
}

/**
 * Scans every shard, a page at a time. A script does it, because that goes the same way in every client. A name is a key
 * without the prefix.
 */
export class KeyScan {
  constructor(
    private readonly redis: RedisContext,
    private readonly timeout: Timeout,
  ) {}

  async *keys(): Pages<StoredKey> {
    for await (const names of this.names('')) yield names.flatMap((name) => parseKeyName(name) ?? []);
  }

  async *blocks(): Pages<StoredBlock> {
    for await (const names of this.names(SUFFIXES.BLOCK_SUFFIX)) yield* this.readBlocks(names);
  }

  /** Those of these block keys that are in force. */
  async *readBlocks(names: readonly string[]): Pages<StoredBlock> {
    const found: StoredBlock[] = [];
    const hashSlot = this.hashSlotOf('{0}');
    const read = async (group: readonly string[]): Promise<void> => {
      const leftMs = await this.run(group, ['read', `${this.redis.now() ?? ''}`]);
      group.forEach((name, i) => {
        const [stored, blockedMs] = [parseKeyName(name), Number(leftMs[i])];
        if (stored !== undefined && blockedMs > 0) found.push({ ...stored, blockedMs });
      });
    };
    try {
      for (let at = 0; at < names.length; at += NAMES_PER_STEP)
        await inGroups(
          [...groupBy(names.slice(at, at + NAMES_PER_STEP), (name) => this.hashSlotOf(name)).values()],
          read,
        );
      yield found;
    } catch (error) {
      if (!this.redis.shards.splitsOn(toError(error), hashSlot)) throw error;
      yield* this.readBlocks(names);
    }
  }

  private async *names(suffix: string): Pages<string> {
    await this.redis.scripts.connected(this.timeout);
    const hashSlot = this.hashSlotOf('{0}');
    try {
      for (const tags of await this.tagsOfShards()) yield* this.scan(tags, suffix);
    } catch (error) {
      if (!this.redis.shards.splitsOn(toError(error), hashSlot)) throw error;
      yield* this.names(suffix);
    }
  }

  /** For each shard, the hash tags to name in its scan. */
  private async tagsOfShards(): Promise<string[][]> {
    // This is one server, or a prefix with a tag of its own. If the server has shards after all, naming two tags
    // makes it say so, where one tag would scan a single shard.
    if (this.hashSlotOf('{0}') === this.hashSlotOf('{1}')) return [['{0}', '{1}']];
    const { shards } = this.redis;
    const hashSlots = [...Array(HASH_SLOTS).keys()];
    const nodeOf = (hashSlot: number): string => shards.nodeOf(hashSlot);
    const tags = shards.hidden
      ? await this.oneForEachShard(tagForEach(hashSlots, calculateSlot))
      : tagForEach(hashSlots.map(nodeOf), (tag) => nodeOf(this.hashSlotOf(tag)));
    return tags.map((tag) => [tag]);
  }

  /** Asks where each tag leads. A shard with no keys needs no scan, and one that is scanned twice does no harm. */
  private async oneForEachShard(tags: readonly string[]): Promise<string[]> {
    const seen = new Set<unknown>();
    const chosen: string[] = [];
    await inGroups(tags, async (tag) => {
      const digests = (await this.run([tag], ['identify'])).map(String);
      if (digests.length > 0 && !digests.some((digest) => seen.has(digest))) chosen.push(tag);
      for (const digest of digests) seen.add(digest);
    });
    return chosen;
  }

  private async *scan(tags: readonly string[], suffix: string): Pages<string> {
    let cursor = '0';
    do {
      const reply = await this.run(tags, ['scan', cursor, `${tags[0]!.length}`, suffix]);
      cursor = String(reply[0]);
      yield reply.slice(1).map(String);
    } while (cursor !== '0');
  }

  /** `names` share a hash slot. */
  private run(names: readonly string[], args: string[]): Promise<unknown[]> {
    const keys = names.map((name) => this.redis.layout.prefix + name);
    return this.redis.scripts.run(BLOCKED_SCRIPT, { keys, args }, this.timeout) as Promise<unknown[]>;
  }

  private hashSlotOf(name: string): number {
    return this.redis.shards.hashSlotOf(this.redis.layout.prefix + name);
  }
}
