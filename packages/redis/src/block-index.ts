import {
  type BlockedKey,
  type Documents,
  MOST_RECENT_BLOCKS,
  type StoreRule,
  type Timeout,
} from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { blocksUnder } from 'rate-limiter-store';
import type { RedisContext } from './context';
import { KeyScan } from './key-scan';
import { SUFFIXES } from './layout';
import { BLOCK_INDEX_SCRIPT } from './scripts';

const SPACE = 'blocks';
const NAMES_PER_CALL = 500;
const TIMEOUT_MS = 1000;
const RETRY_MS = 1000;
/** A scan finds the blocks that the index lacks: those of the first release, and of a process that died at once. */
const SCAN_EVERY_MS = 86_400_000;

/**
 * Lets the dashboard list blocks without a scan. A block lies in its client's hash slot, which the index cannot share, so the
 * process that starts a block adds it afterwards. The index only says where to look: the block's own key has the truth.
 */
export class BlockIndex {
  /** By the record's name without the prefix: when its block ends, by the platform's clock. */
  private readonly unsent = new Map<string, number>();
  private sending: Promise<void> | undefined;
  private scheduled = false;

  constructor(
    private readonly redis: RedisContext,
    private readonly documents: Documents,
  ) {}

  /** `key` is the record's. */
  add(key: string, blockedMs: number): void {
    if (this.unsent.size < MOST_RECENT_BLOCKS)
      this.unsent.set(key.slice(this.redis.layout.prefix.length), platform.clock.nowMs() + blockedMs);
    if (this.scheduled) return;
    this.scheduled = true;
    platform.clock.nextTurn(this.sendScheduled);
  }

  /** Never rejects. What could not be sent is tried again while a limiter is open. */
  async flush(): Promise<void> {
    await this.sending;
    if (this.unsent.size > 0)
      await (this.sending ??= this.sendAll().finally(() => (this.sending = undefined)));
  }

  async list(rules: readonly StoreRule[], timeout: Timeout): Promise<BlockedKey[]> {
    const scan = new KeyScan(this.redis, timeout);
    await this.scanIfDue(rules, scan, timeout);
    await this.flush();
    const names = ((await this.run([], timeout)) as unknown[]).map(
      (name) => String(name) + SUFFIXES.BLOCK_SUFFIX,
    );
    return blocksUnder(rules, scan.readBlocks(names));
  }

  /** Adds what a scan has found. */
  addAll(rules: readonly StoreRule[], blocks: readonly BlockedKey[]): void {
    const byName = new Map(rules.map((rule) => [rule.name, rule]));
    for (const { rule, key, retryAfterMs } of blocks.toSorted((a, b) => b.retryAfterMs - a.retryAfterMs))
      this.add(this.redis.layout.keyOf({ rule: byName.get(rule)!, key }), retryAfterMs);
  }

  /** One process in the fleet scans, once a day. */
  private async scanIfDue(rules: readonly StoreRule[], scan: KeyScan, timeout: Timeout): Promise<void> {
    const { documents } = this;
    const names = JSON.stringify(rules.map(({ name }) => name).sort());
    const name = `scanned-${platform.hash('sha256', names, 'hex').slice(0, 16)}`;
    const claim = [{ name, text: '1', lifeMs: SCAN_EVERY_MS }];
    if (!(await documents.write(SPACE, claim, timeout, { name, text: undefined }))) return;
    try {
      this.addAll(rules, await blocksUnder(rules, scan.blocks()));
    } catch (error) {
      // The failure of the scan is the one to report.
      await documents.write(SPACE, [{ name, text: undefined }], timeout).catch(() => false);
      throw error;
    }
  }

  private readonly sendScheduled = (): void => {
    void this.flush().then(() => {
      this.scheduled = this.unsent.size > 0 && this.redis.health.users.size > 0;
      if (this.scheduled) platform.clock.inBackground(RETRY_MS, this.sendScheduled);
    });
  };

  private async sendAll(): Promise<void> {
    // In an outage, each call would only wait in the client's memory.
    while (this.unsent.size > 0 && this.redis.health.healthy) {
      const sent = [...this.unsent].slice(0, NAMES_PER_CALL);
      const nowMs = platform.clock.nowMs();
      const pairs = sent.flatMap(([name, endMs]) => [name, `${Math.max(1, Math.ceil(endMs - nowMs))}`]);
      try {
        await this.run(pairs, TIMEOUT_MS);
      } catch {
        // A listing fails for the same reason, and reports it.
        return;
      }
      for (const [name, endMs] of sent) if (this.unsent.get(name) === endMs) this.unsent.delete(name);
    }
  }

  private async run(pairs: readonly string[], timeout: Timeout): Promise<unknown> {
    const { redis } = this;
    await redis.scripts.connected(timeout);
    const keys = [redis.layout.documentKey(SPACE, 'index')];
    const args = [`${redis.now() ?? ''}`, `${MOST_RECENT_BLOCKS}`, ...pairs];
    return redis.scripts.run(BLOCK_INDEX_SCRIPT, { keys, args }, timeout);
  }
}
