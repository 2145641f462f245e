import type { Documents, DocumentWrite, Override, Timeout } from 'rate-limiter-core';
import { held, platform } from 'rate-limiter-core/platform';
import { StoreClock } from 'rate-limiter-store';
import { decodeIndex, decodePage, encodeIndex, encodePage, INDEX, pageName, SPACE, VERSION } from './format';
import { EMPTY_PAGE, OverrideTable } from './table';

/** Calls share the connection with decisions, which must not wait long behind one. */
export const PAGES_PER_CALL = 32;

export interface ReplicaListener {
  onAnswer?(): void;
  onChange?(): void;
  /** The store no longer has something that was written to it. `what` completes "The store has lost". */
  onLoss?(what: string): void;
}

/** Keeps a table equal to the overrides in one store. Its loads and writes must not overlap, so they go through `exclusive`. */
export class Replica {
  readonly table: OverrideTable;
  /** The store's version when the table last equalled it. A store that was never written has none. */
  version: string | undefined;
  private readonly storeClock = new StoreClock(() => platform.epochMs());
  private queue: Promise<unknown> = Promise.resolve();

  /** `clock` is the store's injected one. Without it, overrides end by the store's own time. */
  constructor(
    private readonly documents: Documents,
    clock: (() => number) | undefined,
    private readonly listener: ReplicaListener = {},
  ) {
    this.table = new OverrideTable(() => Math.floor(clock?.() ?? this.storeClock.nowMs()));
  }

  exclusive<T>(work: () => Promise<T>): Promise<T> {
    const result = held(this.queue.then(work), () => void (this.queue = Promise.resolve()));
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Reads the pages that have changed. The first call is a small one. */
  async load(timeout: Timeout, firstTimeout: Timeout = timeout): Promise<void> {
    if ((await this.read([], firstTimeout)).version === this.version) return;
    const { version, texts } = await this.read([INDEX], timeout);
    const index = decodeIndex(texts[0]);
    const { pages, size } = this.table;
    const changed = [...pages.keys()].filter((page) => index?.[page] !== pages[page]!.version);
    let missing = 0;
    for (let at = 0; at < changed.length; at += PAGES_PER_CALL)
      missing += await this.loadPages(changed.slice(at, at + PAGES_PER_CALL), index, version, timeout);
    this.version = version;

    if (version === undefined && this.table.size < size)
      this.listener.onLoss?.(`${(size - this.table.size).toLocaleString('en-US')} of its overrides`);
    else if (missing > 0) this.listener.onLoss?.(`${missing} of the pages that hold its overrides`);
    else if (version !== undefined && index === undefined)
      this.listener.onLoss?.('the index of its overrides, and perhaps some of them');
    this.listener.onChange?.();
  }

  /** Replaces these pages, unless the store has changed since the last load. Answers whether it did. */
  async write(pages: ReadonlyMap<number, readonly Override[]>, timeout: Timeout): Promise<boolean> {
    const version = platform.randomText(6, 'base64url');
    const versions = this.table.pages.map((page) => page.version);
    const writes: DocumentWrite[] = [{ name: VERSION, text: version }];
    for (const [page, overrides] of pages) {
      versions[page] = overrides.length === 0 ? '' : version;
      const text = overrides.length === 0 ? undefined : encodePage({ version, overrides });
      writes.push({ name: pageName(page), text });
    }
    writes.push({ name: INDEX, text: encodeIndex(versions) });
    const written = await this.documents.write(SPACE, writes, timeout, {
      name: VERSION,
      text: this.version,
    });
    // A client that lost the reply sends the write again, and the second one finds the first one's version.
    if (!written && (await this.read([], timeout)).version !== version) return false;
    for (const [page, overrides] of pages) this.table.replace(page, { version: versions[page]!, overrides });
    this.version = version;
    this.listener.onChange?.();
    return true;
  }

  /** Answers how many of them the store has lost. Without an index, any page may exist. */
  private async loadPages(
    pages: readonly number[],
    index: readonly string[] | undefined,
    indexVersion: string | undefined,
    timeout: Timeout,
  ): Promise<number> {
    const { version, texts } = await this.read(pages.map(pageName), timeout);
    let missing = 0;
    pages.forEach((page, i) => {
      const stored = decodePage(texts[i]);
      // After a later write, a missing page may just have been emptied. The next load sees that write.
      const lost = stored === undefined && Boolean(index?.[page]) && version === indexVersion;
      if (lost) missing++;
      this.table.replace(page, stored ?? (lost ? { ...EMPTY_PAGE, version: index![page]! } : EMPTY_PAGE));
    });
    return missing;
  }

  private async read(
    names: readonly string[],
    timeout: Timeout,
  ): Promise<{ version: string | undefined; texts: (string | undefined)[] }> {
    const answer = await this.storeClock.follow(() =>
      this.documents.read(SPACE, [VERSION, ...names], timeout),
    );
    const [version, ...texts] = answer.texts;
    this.listener.onAnswer?.();
    return { version, texts };
  }
}
