import { hostname } from 'node:os';
import type { DocumentTexts, Timeout } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { Admin, FollowingClock } from 'rate-limiter-limiter/admin';
import { sumOverload } from '../../../overload-state';
import type { Batch } from '../history';
import { rulesStateOf } from '../rules-state';
import { addBatch } from './add-batch';
import { LIFE_MS, newId, SPACE } from './format';
import { decodeHead, EMPTY_HEAD, encodeHead, headName, reporting, withProcess } from './head';
import { closestLimiter, decodeRegistry, REGISTRY, registryWith } from './registry';

export const LEAST_INTERVAL_MS = 2000;
/** A larger fleet reports less often, so that the store gets about ten reports a second at most. */
const INTERVAL_PER_PROCESS_MS = 100;
/** A process counts as reporting for this many intervals after a report. */
const INTERVALS_OF_GRACE = 5;
const REGISTER_EVERY_MS = 1_800_000;
const LOST =
  "Some of the fleet's figures were lost or damaged in the store, so its totals may be too low. " +
  'Check that the store does not evict keys, and that nothing else writes to them.';

export function ruleNamesOf(admin: Admin): string[] {
  return [...new Set(admin.rules().map(({ name }) => name))].sort();
}

/** A batch is sent unchanged until it is known to be stored, and its number keeps it from being added twice. */
export interface NumberedBatch extends Batch {
  readonly number: number;
  /** When a write of it first went unanswered. */
  unansweredMs?: number;
}

/** Writes one process's batches to the store. Each write is a compare-and-swap on the limiter's revision. */
export class Publisher {
  limiterId: string | undefined;
  intervalMs = LEAST_INTERVAL_MS;
  private readonly processId = newId();
  private readonly startedMs = platform.clock.nowMs();
  private registeredRules: string | undefined;

  constructor(
    private readonly admin: Admin,
    private readonly timeout: Timeout,
    private readonly clock: FollowingClock,
  ) {}

  /** Finds the limiter's figures in the store, or starts them. It answers and rejects as `publish` does. */
  async register(): Promise<boolean> {
    return (await this.readHead()) !== undefined;
  }

  /** Answers false if another process wrote first. Rejects if the store fails, or holds a newer format. */
  async publish(batch: NumberedBatch, isLast: boolean): Promise<boolean> {
    const found = await this.readHead();
    if (found === undefined) return false;
    const limiterId = this.limiterId!;
    const { nowMs, texts } = found;
    const [, storedRevision, headText] = texts;
    const storedHead = decodeHead(headText);
    const head = storedHead ?? EMPTY_HEAD;
    const own = head.processes.find(({ id }) => id === this.processId);
    if (own !== undefined && own.batch >= batch.number) return true;

    // If the list no longer tells whether the write ran, totals that are too low are better than totals that lie.
    const isInDoubt = own === undefined && head.forgottenMs >= (batch.unansweredMs ?? Infinity);
    const revision = newId();
    const read = async (names: readonly string[]): Promise<DocumentTexts['texts']> =>
      (await this.read(names)).texts;
    const changes = await addBatch(
      { limiterId, slices: head.slices, nowMs, read },
      isInDoubt ? { open: [], filed: [] } : batch,
      revision,
    );
    const lost = isInDoubt || changes.lost || (storedHead === undefined && storedRevision !== undefined);

    this.intervalMs = Math.max(LEAST_INTERVAL_MS, reporting(head, nowMs).length * INTERVAL_PER_PROCESS_MS);
    const processes = withProcess(head, {
      id: this.processId,
      host: hostname(),
      pid: process.pid,
      startedMs: own?.startedMs ?? Math.max(0, Math.round(nowMs - (platform.clock.nowMs() - this.startedMs))),
      reportedMs: nowMs,
      untilMs: isLast ? 0 : nowMs + INTERVALS_OF_GRACE * this.intervalMs,
      batch: batch.number,
      overload: sumOverload(this.admin.overload()),
      rules: rulesStateOf(this.admin),
    });
    const newHead = { ...processes, slices: changes.slices, lostMs: lost ? nowMs : head.lostMs };
    const writes = [
      ...changes.writes,
      { name: headName(limiterId), text: encodeHead(newHead), lifeMs: LIFE_MS },
      { name: revisionName(limiterId), text: revision, lifeMs: LIFE_MS },
    ];
    const expected = { name: revisionName(limiterId), text: storedRevision };
    try {
      const written = await this.admin.store.documents.write(SPACE, writes, this.timeout, expected);
      if (written && lost) this.admin.warnOnce('FLEET_FIGURES_LOST', LOST);
      return written;
    } catch (error) {
      batch.unansweredMs ??= nowMs;
      throw error;
    }
  }

  /** Reads the registry, the revision and the head, and registers the limiter if that is due. */
  private async readHead(): Promise<DocumentTexts | undefined> {
    const readFor = (id: string | undefined): Promise<DocumentTexts> =>
      this.read(id === undefined ? [REGISTRY] : [REGISTRY, revisionName(id), headName(id)]);
    const found = await readFor(this.limiterId);
    const { nowMs, texts } = found;
    const limiters = decodeRegistry(texts[0]);
    const rules = ruleNamesOf(this.admin);
    const names = JSON.stringify(rules);
    const own = limiters.find(({ id }) => id === this.limiterId);
    const isFresh = (atMs: number): boolean => Math.abs(nowMs - atMs) < REGISTER_EVERY_MS;
    // During a deploy the entry has the newest process's rules, which an older one must not put back.
    const isUnchanged = own !== undefined && names === this.registeredRules;
    if (isUnchanged && isFresh(own.atMs)) return found;

    const entry = own ?? closestLimiter(limiters, rules);
    const id = entry?.id ?? this.limiterId ?? newId();
    if (entry === undefined || JSON.stringify(entry.rules) !== names || !isFresh(entry.atMs)) {
      const text = registryWith(limiters, { id, rules: isUnchanged ? own.rules : rules, atMs: nowMs });
      const writes = [{ name: REGISTRY, text, lifeMs: LIFE_MS }];
      const expected = { name: REGISTRY, text: texts[0] };
      if (!(await this.admin.store.documents.write(SPACE, writes, this.timeout, expected))) return undefined;
    }
    this.limiterId = id;
    this.registeredRules = names;
    return readFor(id);
  }

  private read(names: readonly string[]): Promise<DocumentTexts> {
    return this.clock.follow(() => this.admin.store.documents.read(SPACE, names, this.timeout));
  }
}

function revisionName(limiterId: string): string {
  return `${limiterId}:revision`;
}
