import {
  after,
  type Amendment,
  type Attrs,
  type Charge,
  type ChargeResult,
  type MaybePromise,
  RecentMap,
  type StoreContract,
  type StoreRule,
  type Timeout,
  totalMsOf,
} from 'rate-limiter-core';
import { boundariesAround, gridStart, UNLIMITED } from 'rate-limiter-core/algorithms';
import {
  type DecisionRequest,
  type Events,
  type Kernel,
  markerRule,
  markerUntil,
  type Outcome,
  Stage,
} from 'rate-limiter-core/kernel';
import { atMost, platform } from 'rate-limiter-core/platform';

const MOST_KNOWN = 100_000;

function hasThresholds({ rule, capacity }: Charge): boolean {
  return rule.notifyAt !== undefined && capacity !== UNLIMITED;
}

/** Reads a key's count and the end of its window, which a block would hide. */
function readingOf(charge: Charge): Charge {
  return { ...charge, rule: { ...charge.rule, blockMs: 0, ignoresBlocks: true }, cost: 0 };
}

/** When the counted period ends. The result does not tell if the key is blocked for longer than that. */
function periodEnd({ calendar, aligned, windowMs }: Charge, result: ChargeResult): number | undefined {
  const { decidedAt, resetAfterMs, blockedMs, used } = result;
  if (calendar !== undefined) {
    // After the anchor has moved, the count may still end at the old renewal.
    const countEndMs = used > 0 ? decidedAt + resetAfterMs : Infinity;
    return Math.min(countEndMs, boundariesAround(calendar, decidedAt)[2]!);
  }
  // A key that has only been refused has no window of its own.
  if (aligned || used === 0) return gridStart(decidedAt, windowMs) + windowMs;
  return resetAfterMs > blockedMs ? decidedAt + resetAfterMs : undefined;
}

/**
 * Fires `'threshold'`. Every process that sees a key at or past a threshold tries to take a marker for it in the store,
 * and the one that gets the marker fires the event.
 */
export class Notices extends Stage {
  /** Markers that are known to be taken, so that the store is asked for each only once. */
  private readonly taken = new RecentMap<string, true>(MOST_KNOWN);
  private readonly markerRules = new WeakMap<StoreRule, StoreRule>();
  /** A settlement and a write-back know only the charge. */
  private readonly attrs = new WeakMap<Charge, Attrs>();

  private readonly store: StoreContract;
  private readonly timeout: Timeout;
  private readonly events: Events;

  constructor({ store, settings, events }: Kernel) {
    super();
    [this.store, this.timeout, this.events] = [store, settings.storeTimeout, events];
  }

  override isUsedBy(rules: readonly StoreRule[]): boolean {
    return rules.some(({ notifyAt }) => notifyAt !== undefined);
  }

  /** The decision waits for its events, but not past the store's timeout. */
  override decide(request: DecisionRequest): MaybePromise<Outcome> {
    if (request.mode === 'peek') return this.next.decide(request);
    const startMs = this.store.remote ? platform.clock.nowMs() : 0;
    return after(this.next.decide(request), (outcome) => {
      const { charges, chargeResults } = outcome;
      for (const charge of charges) if (hasThresholds(charge)) this.attrs.set(charge, outcome.attrs);
      if (outcome.degraded) return outcome;
      const claims = chargeResults.flatMap((result, i) => this.check(charges[i]!, result));
      if (claims.length === 0) return outcome;
      const leftMs = startMs + totalMsOf(this.timeout) - platform.clock.nowMs();
      return atMost(leftMs, Promise.all(claims)).then(() => outcome);
    });
  }

  override async amend(amendments: readonly Amendment[]): Promise<number[]> {
    const [blockedMs] = await Promise.all([this.next.amend(amendments), this.afterAmending(amendments)]);
    return blockedMs;
  }

  override forget(rules: readonly StoreRule[]): Promise<void> {
    this.taken.clear();
    const notifying = rules.filter(({ notifyAt }) => notifyAt !== undefined);
    return this.next.forget([...rules, ...notifying.map((rule) => this.markerRuleOf(rule))]);
  }

  /** For usage that reaches the store after an outage, with the store's answer. */
  readonly afterWriteBack = (charge: Charge, result: ChargeResult): Promise<unknown> =>
    Promise.all(this.check(charge, result, 0));

  /** Call it right after the amendments are sent, so that the store reads the usage that they leave. */
  private afterAmending(amendments: readonly Amendment[]): MaybePromise<unknown> {
    const charges = amendments.flatMap((each) =>
      each.action === 'force' && hasThresholds(each.charge) && !each.ref.keptHere ? each.charge : [],
    );
    if (charges.length === 0) return undefined;
    return after(this.store.decide(charges.map(readingOf), 'peek', this.timeout), (results) =>
      Promise.all(
        results.flatMap((result, i) => (result === undefined ? [] : this.check(charges[i]!, result, 0))),
      ),
    );
  }

  /** Fires the events that a result calls for. The answer holds those that wait for the store. */
  private check(charge: Charge, result: ChargeResult, cost: number = charge.cost): Promise<void>[] {
    if (!hasThresholds(charge)) return [];
    const { used } = result;
    const { rule, capacity } = charge;
    const refused = (!result.allowed || result.soft) && used + cost > capacity;
    const reached = rule.notifyAt!.filter(
      (threshold) => (capacity > 0 && used / capacity >= threshold) || (threshold === 1 && refused),
    );
    if (reached.length === 0 || !this.hasListener(rule)) return [];
    const claimAll = (endMs: number): Promise<void>[] =>
      reached.flatMap((threshold) => this.claim(charge, result, threshold, endMs) ?? []);
    const endMs = periodEnd(charge, result);
    return endMs === undefined ? this.behindBlock(charge, result, reached, claimAll) : claimAll(endMs);
  }

  /** A process that would tell nobody must leave the marker to one that will. */
  private hasListener({ name }: StoreRule): boolean {
    if (this.events.listeners.threshold.length > 0) return true;
    const message =
      `A key has reached a "notifyAt" of rule ${JSON.stringify(name)}, but this process has no listener for it. ` +
      "Add one with limiter.on('threshold', listener). Until then, the notice waits for the key's next request " +
      'in a process that has one.';
    this.events.warnOnce('NO_THRESHOLD_LISTENER', message);
    return false;
  }

  /** Asks the store for the end of the window, once for each block. */
  private behindBlock(
    charge: Charge,
    { decidedAt, blockedMs }: ChargeResult,
    reached: readonly number[],
    claimAll: (endMs: number) => Promise<void>[],
  ): Promise<void>[] {
    const id = `${charge.rule.name}\n${charge.key} ${reached.length} ${charge.capacity} block ${decidedAt + blockedMs}`;
    if (this.taken.get(id)) return [];
    this.taken.set(id, true);
    const asked = after(this.store.decide([readingOf(charge)], 'peek', this.timeout), ([reading]) => {
      if (reading === undefined) return this.taken.delete(id);
      // The window may have ended in between.
      const claims = reading.used === 0 ? [] : claimAll(reading.decidedAt + reading.resetAfterMs);
      return claims.length === 0 ? undefined : Promise.all(claims).then(() => undefined);
    });
    return asked instanceof Promise ? [asked] : [];
  }

  private claim(
    charge: Charge,
    result: ChargeResult,
    threshold: number,
    endMs: number,
  ): Promise<void> | undefined {
    const { rule, key, capacity: limit } = charge;
    const markerKey = `${key} ${threshold} ${limit} ${endMs}`;
    const id = `${rule.name}\n${markerKey}`;
    if (this.taken.get(id)) return undefined;
    this.taken.set(id, true);
    const marker = markerUntil(this.markerRuleOf(rule), markerKey, endMs);
    const claimed = after(this.store.decide([marker], 'attempt', this.timeout), ([answer]) => {
      // The key's next request tries again.
      if (answer === undefined) return this.taken.delete(id);
      const attrs = this.attrs.get(charge) ?? {};
      if (answer.allowed)
        this.events.emit('threshold', { rule: rule.name, key, threshold, used: result.used, limit, attrs });
    });
    return claimed instanceof Promise ? claimed : undefined;
  }

  private markerRuleOf(rule: StoreRule): StoreRule {
    if (!this.markerRules.has(rule)) this.markerRules.set(rule, markerRule(rule, 'notified'));
    return this.markerRules.get(rule)!;
  }
}
