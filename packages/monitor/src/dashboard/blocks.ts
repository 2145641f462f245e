import { type BlockedKey, MOST_RECENT_BLOCKS } from 'rate-limiter-core';
import type { Parts } from 'rate-limiter-limiter';
import { LEAST_BLOCK_MS } from './clients/peek';
import type { Labeller } from './labels';
import type { Blocks } from './protocol';

const MOST_SHOWN = 100;
/** An open look-up asks every two seconds, and must not list the blocks as often. */
const REUSE_MS = { index: 4000, memory: 4000, scan: 60_000 };

/** The blocks in force. */
export class BlockList {
  private latest: { blocks: Promise<BlockedKey[]>; atMs: number } | undefined;

  constructor(
    private readonly engine: Parts,
    private readonly labelsOf: Labeller,
  ) {}

  private get source(): Blocks['source'] {
    const { store } = this.engine.kernel;
    return store.recentBlocks !== undefined ? 'index' : store.remote ? 'scan' : 'memory';
  }

  /** `scan` goes past the index, which may lack some blocks. */
  async read(scan: boolean): Promise<Blocks> {
    const listed = await this.list(scan);
    const atLeast = !scan && this.source === 'index' && listed.length >= MOST_RECENT_BLOCKS;
    const all = listed.filter(({ retryAfterMs }) => retryAfterMs > LEAST_BLOCK_MS);
    const shown = all.sort((a, b) => b.retryAfterMs - a.retryAfterMs).slice(0, MOST_SHOWN);
    const labels = await this.labelsOf(shown.map(({ key }) => key));
    const shadows = this.engine.kernel.activeRules.all
      .filter(({ stored }) => stored.shadow)
      .map(({ name }) => name);
    const rows = shown.map((block) => ({
      ...block,
      label: labels.get(block.key),
      shadow: shadows.includes(block.rule),
    }));
    return { total: all.length, atLeast, rows, source: this.source };
  }

  /** The look-up reads each counter itself, and so reports an outage itself. */
  forLookUp(): Promise<BlockedKey[]> {
    const { latest } = this;
    const isFresh = latest !== undefined && performance.now() - latest.atMs < REUSE_MS[this.source];
    return (isFresh ? latest.blocks : this.list(false)).catch(() => []);
  }

  private list(scan: boolean): Promise<BlockedKey[]> {
    this.latest = { blocks: this.fetch(scan), atMs: performance.now() };
    return this.latest.blocks;
  }

  private async fetch(scan: boolean): Promise<BlockedKey[]> {
    const { store, activeRules, settings } = this.engine.kernel;
    const rules = activeRules.all.map(({ stored }) => stored);
    if (!scan && store.recentBlocks !== undefined) return store.recentBlocks(rules, settings.storeTimeout);
    const found = await store.blocked(rules, settings.storeTimeout);
    // This adds them to the index, so that the next refresh has them too.
    await store.recentBlocks?.(rules, settings.storeTimeout, found);
    return found;
  }
}
