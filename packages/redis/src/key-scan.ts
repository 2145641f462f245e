import calculateSlot from 'cluster-key-slot';
import { type BlockedKey, type StoreRule, type Target, type Timeout, toError } from 'rate-limiter-core';
import { type Layout, SUFFIXES } from './layout';
import type { ScriptRunner } from './script-runner';
import { BLOCKED_SCRIPT } from './scripts';
import type { ShardedConnection } from './sharding';

/** Takes the names of one page of keys, without the prefix. SCAN may give a key twice. */
type OnPage = (names: string[]) => Promise<void> | void;

const SLOTS = 16_384;
/** Requests share the connection, and must not queue behind more calls than this. */
const CALLS_AT_ONCE = 256;
const NAMES_PER_STEP = 2000;

/** A hash tag that leads to each of `places`. */
function tagForEach<T>(places: readonly T[], placeOf: (tag: string) => T): string[] {
  const unmet = new Set(places);
  const tags: string[] = [];
  // The numbers below 110,000 reach every slot.
  for (let n = 0; unmet.size > 0 && n < 110_000; n++)
    if (unmet.delete(placeOf(`{${n}}`))) tags.push(`{${n}}`);
  return tags;
}

async function inGroups<T>(items: readonly T[], call: (item: T) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length; at += CALLS_AT_ONCE)
    await Promise.all(items.slice(at, at + CALLS_AT_ONCE).map(call));
}

/** Scans every shard, a page at a time. A script does it, because that goes the same way in every client. */
export class KeyScan {
  constructor(
    private readonly connection: ShardedConnection,
    private readonly layout: Layout,
    private readonly scripts: ScriptRunner,
    private readonly rules: readonly StoreRule[],
    private readonly timeout: Timeout,
  ) {}

  async targets(): Promise<Target[]> {
    const found: Target[] = [];
    await this.scanAll('', (names) => {
      found.push(...names.flatMap((name) => this.layout.targetOf(name, this.rules) ?? []));
    });
    return found;
  }

  /** `atMs` is the injected clock, if there is one. */
  async blocks(atMs: number | undefined): Promise<BlockedKey[]> {
    const found = new Map<string, BlockedKey>();
    await this.scanAll(SUFFIXES.BLOCK_SUFFIX, async (names) => {
      for (const block of await this.readBlocks(names, atMs)) found.set(`${block.rule}\n${block.key}`, block);
    });
    return [...found.values()];
  }

  /** Those of these block keys that are in force. */
  async readBlocks(names: readonly string[], atMs: number | undefined): Promise<BlockedKey[]> {
    const found: BlockedKey[] = [];
    const slot = this.slotOf('{0}');
    const read = async (group: readonly string[]): Promise<void> => {
      const leftMs = await this.run(group, ['read', `${atMs ?? ''}`]);
      group.forEach((name, i) => {
        const block = this.layout.targetOf(name, this.rules);
        const retryAfterMs = Number(leftMs[i]);
        if (block && retryAfterMs > 0) found.push({ rule: block.rule.name, key: block.key, retryAfterMs });
      });
    };
    try {
      for (let at = 0; at < names.length; at += NAMES_PER_STEP)
        await inGroups(this.bySlot(names.slice(at, at + NAMES_PER_STEP)), read);
      return found;
    } catch (error) {
      if (!this.connection.splitsOn(toError(error), slot)) throw error;
      return this.readBlocks(names, atMs);
    }
  }

  private async scanAll(suffix: string, onPage: OnPage): Promise<void> {
    await this.scripts.connected(this.timeout);
    const slot = this.slotOf('{0}');
    try {
      await this.scanShards(suffix, onPage);
    } catch (error) {
      if (!this.connection.splitsOn(toError(error), slot)) throw error;
      await this.scanShards(suffix, onPage);
    }
  }

  private async scanShards(suffix: string, onPage: OnPage): Promise<void> {
    // This is one server, or a prefix with a tag of its own. If the server has shards after all, naming two tags
    // makes it say so, where one tag would scan a single shard.
    if (this.slotOf('{0}') === this.slotOf('{1}')) return this.scan(['{0}', '{1}'], suffix, onPage);
    const { connection } = this;
    const slots = [...Array(SLOTS).keys()];
    const tags = connection.hidesShards()
      ? await this.oneForEachShard(tagForEach(slots, calculateSlot))
      : tagForEach(slots.map(connection.nodeOf), (tag) => connection.nodeOf(this.slotOf(tag)));
    for (const tag of tags) await this.scan([tag], suffix, onPage);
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

  private async scan(tags: [string, ...string[]], suffix: string, onPage: OnPage): Promise<void> {
    let cursor = '0';
    do {
      const [next, ...names] = (await this.run(tags, ['scan', cursor, `${tags[0].length}`, suffix])).map(
        String,
      );
      cursor = next!;
      await onPage(names);
    } while (cursor !== '0');
  }

  private bySlot(names: readonly string[]): string[][] {
    const groups = new Map<number, string[]>();
    for (const name of names) {
      const slot = this.slotOf(name);
      if (groups.get(slot)?.push(name) === undefined) groups.set(slot, [name]);
    }
    return [...groups.values()];
  }

  /** `names` are keys of one slot, without the prefix. */
  private run(names: readonly string[], args: string[]): Promise<unknown[]> {
    const keys = names.map((name) => this.layout.prefix + name);
    return this.scripts.run(BLOCKED_SCRIPT, { keys, args }, this.timeout) as Promise<unknown[]>;
  }

  private slotOf(name: string): number {
    return this.connection.slotOf(this.layout.prefix + name);
  }
}
