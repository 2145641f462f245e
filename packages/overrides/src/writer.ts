import { type Override, RateLimiterError, type Timeout, toError } from 'rate-limiter-core';
import { held, platform, sleep } from 'rate-limiter-core/platform';
import { pageOf } from './format';
import { PAGES_PER_CALL, type Replica } from './replica';
import { hasEnded } from './table';

export const MOST_OVERRIDES = 100_000;
const MOST_TRIES = 40;
const BACKOFF_STEP_MS = 5;

/** Sets one override, or removes it if it has no `terms`. */
export interface OverrideChange extends Pick<Override, 'rule' | 'key'> {
  readonly terms?: Pick<Override, 'limit' | 'burst' | 'note'> & { readonly durationMs: number | undefined };
}

interface Pending {
  readonly change: OverrideChange;
  readonly timeout: Timeout;
  readonly resolve: (override: Override | undefined) => void;
  readonly reject: (error: Error) => void;
}

/** The next contents of some pages, and how to answer their changes once those are stored. */
interface Draft {
  readonly pages: Map<number, Override[]>;
  readonly answers: (() => void)[];
}

function tooMany(): RateLimiterError {
  const message = `The store holds ${MOST_OVERRIDES.toLocaleString('en-US')} overrides, which is the most that it takes. Remove some. For a limit that every customer has, use limit: 'attr:NAME'.`;
  return new RateLimiterError('TOO_MANY_OVERRIDES', message);
}

/** Writes changes to one store. Changes that are made at the same time share its calls. */
export class OverrideWriter {
  /** By page, in the order in which they were made. */
  private readonly pending = new Map<number, Pending[]>();
  private working = false;

  constructor(private readonly replica: Replica) {}

  /** Gives the override that it set, or the one in force that it removed. */
  submit(change: OverrideChange, timeout: Timeout): Promise<Override | undefined> {
    return new Promise((resolve, reject) => {
      const page = pageOf(change);
      const pending = { change, timeout, resolve, reject };
      if (this.pending.get(page)?.push(pending) === undefined) this.pending.set(page, [pending]);
      if (!this.working) this.start();
    });
  }

  private readonly start = (): void => void held(this.work(), this.start);

  private async work(): Promise<void> {
    this.working = true;
    // The caller may have more changes to make in this turn.
    await Promise.resolve();
    while (this.pending.size > 0) {
      const batch = new Map([...this.pending].slice(0, PAGES_PER_CALL));
      for (const page of batch.keys()) this.pending.delete(page);
      await this.store(batch).catch((error: unknown) => {
        // The rest would each wait for the same failure.
        for (const { reject } of [...batch.values(), ...this.pending.values()].flat()) reject(toError(error));
        this.pending.clear();
      });
    }
    this.working = false;
  }

  private async store(batch: ReadonlyMap<number, readonly Pending[]>): Promise<void> {
    const { replica } = this;
    const { timeout } = [...batch.values()][0]![0]!;
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const stored = await replica.exclusive(async () => {
        await replica.load(timeout);
        const draft = this.draftOf(batch);
        return draft.pages.size === 0 || (await replica.write(draft.pages, timeout)) ? draft : undefined;
      });
      if (stored !== undefined) return stored.answers.forEach((answer) => answer());
      await sleep(platform.randomInt(tries * BACKOFF_STEP_MS));
    }
    throw new RateLimiterError(
      'STORE_UNAVAILABLE',
      'The override was not changed, because other processes kept changing overrides at the same moment. Try again.',
    );
  }

  private draftOf(batch: ReadonlyMap<number, readonly Pending[]>): Draft {
    const { table } = this.replica;
    const nowMs = table.now();
    const draft: Draft = { pages: new Map(), answers: [] };
    let { size } = table;
    const open = (page: number): Override[] => {
      const { overrides } = table.pages[page]!;
      const kept = overrides.filter((override) => !hasEnded(override, nowMs));
      size -= overrides.length - kept.length;
      draft.pages.set(page, kept);
      return kept;
    };
    for (const page of batch.keys()) open(page);

    // Overrides that have ended must not take the place of a new one, on whichever page they are.
    let swept = 0;
    const hasRoom = (): boolean => {
      for (; size >= MOST_OVERRIDES && swept < table.pages.length; swept++) {
        const { overrides } = table.pages[swept]!;
        if (!draft.pages.has(swept) && overrides.some((override) => hasEnded(override, nowMs))) open(swept);
      }
      return size < MOST_OVERRIDES;
    };

    let changed = false;
    for (const [page, changes] of batch) {
      const overrides = draft.pages.get(page)!;
      for (const { change, resolve, reject } of changes) {
        const at = overrides.findIndex(({ rule, key }) => key === change.key && rule === change.rule);
        const next = overrideOf(change, nowMs);
        if (next !== undefined && at < 0 && !hasRoom()) {
          draft.answers.push(() => reject(tooMany()));
          continue;
        }
        const [old] = at < 0 ? [] : overrides.splice(at, 1);
        if (next !== undefined) overrides.push(next);
        size += Number(next !== undefined) - Number(old !== undefined);
        changed ||= (next ?? old) !== undefined;
        draft.answers.push(() => resolve(next ?? old));
      }
    }
    if (!changed) draft.pages.clear();
    return draft;
  }
}

function overrideOf({ rule, key, terms }: OverrideChange, nowMs: number): Override | undefined {
  if (terms === undefined) return undefined;
  const { limit, burst, durationMs, note } = terms;
  const expiresAt = durationMs === undefined ? null : nowMs + durationMs;
  return { rule, key, limit, burst, expiresAt, note, createdAt: nowMs };
}
