import type { BlockedKey } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { Admin } from 'rate-limiter-limiter/admin';
import { whomItCovers } from './clients/rows';
import type { Figures } from './figures/types';
import { withNames } from './naming';
import type { Blocks } from './protocol';

const MOST_SHOWN = 100;
/** An open look-up asks every two seconds, and must not list the blocks as often. */
const REUSE_MS = { index: 4000, memory: 4000, scan: 60_000 };

/** The blocks in force. */
export class BlockList {
  private latest: { listed: ReturnType<Admin['blocks']>; atMs: number } | undefined;

  constructor(
    private readonly admin: Admin,
    private readonly figures: Figures,
  ) {}

  /** `scan` goes past the index, which may lack some blocks. */
  async read(scan: boolean): Promise<Blocks> {
    const { admin } = this;
    const { blocks, isFull } = await this.list(scan);
    // So that the next refresh has them too.
    if (scan) await admin.indexBlocks(blocks);
    const shown = await withNames(admin, this.figures, blocks.slice(0, MOST_SHOWN));
    const rows = shown.map((row) => ({ ...row, covers: whomItCovers(admin.rule(row.rule), row.key) }));
    return { total: blocks.length, atLeast: isFull, rows, source: admin.store.blockSource };
  }

  /** The look-up reads each counter itself, and so reports an outage itself. */
  forLookUp(): Promise<BlockedKey[]> {
    const { latest } = this;
    const reuseMs = REUSE_MS[this.admin.store.blockSource];
    const isFresh = latest !== undefined && platform.clock.nowMs() - latest.atMs < reuseMs;
    return (isFresh ? latest.listed : this.list(false)).then(({ blocks }) => blocks).catch(() => []);
  }

  private list(scan: boolean): ReturnType<Admin['blocks']> {
    this.latest = { listed: this.admin.blocks({ scan }), atMs: platform.clock.nowMs() };
    return this.latest.listed;
  }
}
