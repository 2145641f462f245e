import {
  after,
  type Amendment,
  type AmendResult,
  type Attrs,
  type Charge,
  type ChargeResult,
  counterId,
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
import { isEstimate, reservationOf, reservationRuleOf, Reservations } from './reservations';

const MOST_KNOWN = 100_000;
/** A refusal fires the fraction 1 from this share of the limit on. Below it, the request was merely large. */
const NEARLY_SPENT = 0.9;
/** A reading that comes later than this after its cause is not trusted. */
const READING_SLACK_MS = 1000;

/** The fractions that this usage has reached. */
function reachedBy({ rule, capacity }: Charge, used: number, wasRefused: boolean): number[] {
  return rule.notifyAt!.filter(
    (threshold) =>
      (capacity > 0 && used / capacity >= threshold) ||
      (threshold === 1 && wasRefused && used >= NEARLY_SPENT * capacity),
  );
}

function hasThresholds({ rule, capacity }: Charge): boolean {
  return rule.notifyAt !== undefined && capacity !== UNLIMITED;
}

function markerKeyOf({ key, capacity }: Charge, threshold: number, endMs: number): string {
  return `${key} ${threshold} ${capacity} ${endMs}`;
}

function noticeId(charge: Charge, threshold: number, endMs: number): string {
  return counterId(charge.rule.name, markerKeyOf(charge, threshold, endMs));
}

/** Reads a key's count and the end of its window, which a block would hide. */
function readingOf(charge: Charge): Charge {
  return { ...charge, rule: { ...charge.rule, blockMs: 0, ignoresBlocks: true }, cost: 0 };
}

/** The charge whose settled usage an amendment may have raised to a threshold, if any. */
function settledBy(amendment: Amendment, { used }: AmendResult): Charge | [] {
  if (!('ref' in amendment) || amendment.ref.keptHere || amendment.amount === 0) return [];
  const { action, charge } = amendment;
  if (charge.reservation !== undefined) return charge.reservation.estimate;
  return action === 'force' && hasThresholds(charge) && reachedBy(charge, used, false).length > 0
    ? charge
    : [];
}

/** A reset takes the estimates in flight out of the usage, so they must not be subtracted from it any longer. */
function reservationsResetBy({ action, charge: { rule, key } }: Amendment): Amendment | [] {
  if (action !== 'reset' || rule.notifyAt === undefined) return [];
  return { action, charge: { rule: reservationRuleOf(rule), key }, amount: 0 };
}

function periodStart({ calendar, windowMs }: Charge, atMs: number, endMs: number): number {
  return calendar === undefined ? endMs - windowMs : (boundariesAround(calendar, atMs)[1] ?? -Infinity);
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
 * Fires `'threshold'`. Every process that sees a key's settled usage at or past a threshold tries to take a marker for
 * it in the store, and the one that gets the marker fires the event.
 */
export class Notices extends Stage {
  /** Markers that are known to be taken, so that the store is asked for each only once. */
  private readonly taken = new RecentMap<string, true>(MOST_KNOWN);
  private readonly markerRules = new WeakMap<StoreRule, StoreRule>();
  /** A settlement and a write-back know only the charge. */
  private readonly attrs = new WeakMap<Charge, Attrs>();

  private readonly reservations = new Reservations();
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
    const estimates = request.charges.filter(
      (charge) => hasThresholds(charge) && isEstimate(request, charge),
    );
    const reserved = estimates.map((estimate) => this.reservations.reserve(estimate));
    const asked = reserved.length === 0 ? request : request.with([...reserved, ...request.charges]);
    return after(this.next.decide(asked), (outcome) => {
      if (reserved.length > 0) outcome.hideReservations();
      const { charges, chargeResults } = outcome;
      for (const charge of charges) if (hasThresholds(charge)) this.attrs.set(charge, outcome.attrs);
      if (outcome.degraded) return outcome;
      const claims = chargeResults.flatMap((result, i) => {
        const charge = charges[i]!;
        const isReserved = outcome.allowed && estimates.includes(charge);
        const isInFlight = isReserved && result.allowed && !result.soft;
        // An overdraft took it, or a shadow rule left it out, so it is no part of the usage.
        if (isReserved && !isInFlight) void outcome.settlement.endEstimate(charge.rule.name);
        const wasRefused = (!result.allowed || result.soft) && result.used + charge.cost > charge.capacity;
        return this.check(charge, result, result.used - (isInFlight ? charge.cost : 0), wasRefused);
      });
      if (claims.length === 0) return outcome;
      const leftMs = startMs + totalMsOf(this.timeout) - platform.clock.nowMs();
      return atMost(leftMs, Promise.all(claims)).then(() => outcome);
    });
  }

  override async amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    const results = await this.next.amend([...amendments, ...amendments.flatMap(reservationsResetBy)]);
    await this.review(amendments.flatMap((amendment, i) => settledBy(amendment, results[i]!)));
    return results.slice(0, amendments.length);
  }

  override forget(rules: readonly StoreRule[]): Promise<void> {
    this.taken.clear();
    const notifying = rules.filter(({ notifyAt }) => notifyAt !== undefined);
    return this.next.forget([
      ...rules,
      ...notifying.flatMap((rule) => [this.markerRuleOf(rule), reservationRuleOf(rule)]),
    ]);
  }

  override close(): Promise<void> {
    return this.reservations.close();
  }

  /** For usage that reaches the store after an outage, with the store's answer. */
  readonly afterWriteBack = (charge: Charge, result: ChargeResult): Promise<unknown> =>
    Promise.all(this.check(charge, result, result.used, false));

  /** Fires what is due for these keys, once the store has taken a change to them. */
  review(changed: readonly Charge[]): MaybePromise<unknown> {
    const charges = [...new Set(changed)].filter(hasThresholds);
    if (charges.length === 0) return undefined;
    return after(this.store.decide(charges.map(readingOf), 'peek', this.timeout), (results) =>
      Promise.all(
        results.flatMap((result, i) => (result ? this.check(charges[i]!, result, result.used, false) : [])),
      ),
    );
  }

  /** Fires the events that a result calls for. The answer holds those that wait for the store. */
  private check(
    charge: Charge,
    result: ChargeResult,
    mostSettled: number,
    wasRefused: boolean,
  ): Promise<unknown>[] {
    if (!hasThresholds(charge)) return [];
    const possible = reachedBy(charge, mostSettled, wasRefused);
    if (possible.length === 0 || !this.hasListener(charge.rule)) return [];
    const claimAll = (atMs: number, endMs: number): Promise<unknown>[] => {
      if (possible.every((threshold) => this.taken.get(noticeId(charge, threshold, endMs)))) return [];
      const claimed = after(this.readSettled(charge, atMs, endMs), (settled) => {
        const used = Math.min(settled, mostSettled);
        const reached = reachedBy(charge, used, wasRefused);
        const claims = reached.flatMap((threshold) => this.claim(charge, used, threshold, endMs) ?? []);
        return claims.length === 0 ? undefined : Promise.all(claims);
      });
      return claimed instanceof Promise ? [claimed] : [];
    };
    const endMs = periodEnd(charge, result);
    return endMs === undefined
      ? this.behindBlock(charge, result, possible, claimAll)
      : claimAll(result.decidedAt, endMs);
  }

  /** The usage without the estimates in flight, or -1 if it is not known. The key's next request then tries again. */
  private readSettled(charge: Charge, atMs: number, endMs: number): MaybePromise<number> {
    const reservation = reservationOf(charge);
    // An estimate from an earlier period is no part of this period's usage.
    const periodMs = atMs - periodStart(charge, atMs, endMs) + READING_SLACK_MS;
    const inPeriod = {
      ...reservation,
      cost: 0,
      windowMs: Math.max(1, Math.min(reservation.windowMs, periodMs)),
    };
    return after(
      this.store.decide([inPeriod, readingOf(charge)], 'peek', this.timeout),
      ([reserved, all]) => {
        if (reserved === undefined || all === undefined || all.decidedAt >= endMs) return -1;
        const mayMissEstimates =
          inPeriod.windowMs < reservation.windowMs && all.decidedAt - atMs >= READING_SLACK_MS;
        return mayMissEstimates ? -1 : Math.max(0, all.used - reserved.used);
      },
    );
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
    claimAll: (atMs: number, endMs: number) => Promise<unknown>[],
  ): Promise<unknown>[] {
    const id = `${charge.rule.name}\n${charge.key} ${reached.length} ${charge.capacity} block ${decidedAt + blockedMs}`;
    if (this.taken.get(id)) return [];
    this.taken.set(id, true);
    const asked = after(this.store.decide([readingOf(charge)], 'peek', this.timeout), ([reading]) => {
      if (reading === undefined) return this.taken.delete(id);
      // The window may have ended in between.
      const claims =
        reading.used === 0 ? [] : claimAll(reading.decidedAt, reading.decidedAt + reading.resetAfterMs);
      return claims.length === 0 ? undefined : Promise.all(claims).then(() => undefined);
    });
    return asked instanceof Promise ? [asked] : [];
  }

  private claim(charge: Charge, used: number, threshold: number, endMs: number): Promise<void> | undefined {
    const { rule, key, capacity: limit } = charge;
    const id = noticeId(charge, threshold, endMs);
    if (this.taken.get(id)) return undefined;
    this.taken.set(id, true);
    const marker = markerUntil(this.markerRuleOf(rule), markerKeyOf(charge, threshold, endMs), endMs);
    const claimed = after(this.store.decide([marker], 'attempt', this.timeout), ([answer]) => {
      // The key's next request tries again.
      if (answer === undefined) return this.taken.delete(id);
      const attrs = this.attrs.get(charge) ?? {};
      if (answer.allowed)
        this.events.emit('threshold', { rule: rule.name, key, threshold, used, limit, attrs });
    });
    return claimed instanceof Promise ? claimed : undefined;
  }

  private markerRuleOf(rule: StoreRule): StoreRule {
    if (!this.markerRules.has(rule)) this.markerRules.set(rule, markerRule(rule, 'notified'));
    return this.markerRules.get(rule)!;
  }
}
