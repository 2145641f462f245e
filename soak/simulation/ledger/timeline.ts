import type { Call, History, Order, RuleSetup, Span } from '../history';

export type Count = (what: string) => void;

/** The longest wait for the store, which is how long a call whose reply was lost can hold up the others. */
export const STORE_MS = 3000;
/** After a fault, the messages under way must arrive, and a probe must find the store. */
const RECOVERY_MS = 1000;
/** A call that the network holds up can still take effect this long after it has failed. */
const LATE_MS = 4500;
const OVERRIDE_SPREAD_MS = 2000;

export function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, each) => total + each, 0);
}

/** By when an order has taken effect, if it ever does. */
export function endOf({ answeredMs, sentMs, error }: Span): number {
  return answeredMs === Infinity ? sentMs + 2 * LATE_MS : answeredMs + (error ? LATE_MS : 0);
}

/** Answers questions about what was going on at a time. */
export class Timeline {
  constructor(readonly history: History) {}

  nameOf(call: Call): string {
    return `#${this.history.calls.indexOf(call) + 1}`;
  }

  ruleNamed(name: RuleSetup['name']): RuleSetup | undefined {
    return this.history.setup.rules.find((rule) => rule.name === name);
  }

  /** The calls that may have charged this client's counter. */
  callsUnder(rule: RuleSetup, client: string): Call[] {
    return this.history.calls.filter(
      (call) =>
        call.verb !== 'peek' &&
        call.isLogin === (rule.name === 'login') &&
        (rule.isGlobal || call.client === client),
    );
  }

  ordersFor(client: string, ...verbs: Order['verb'][]): Order[] {
    return this.history.orders.filter((order) => order.client === client && verbs.includes(order.verb));
  }

  closeOf(process: number): Order | undefined {
    return this.history.orders.find((order) => order.process === process && order.verb === 'close');
  }

  deathMsOf(process: number): number {
    return this.history.deaths.find((death) => death.process === process)?.atMs ?? Infinity;
  }

  /** When it died, or began to shut down. */
  endMsOf(process: number): number {
    return Math.min(this.deathMsOf(process), this.closeOf(process)?.sentMs ?? Infinity);
  }

  /** Whether a fault may have kept the process from the store. A process that holds locks passes its trouble on. */
  isTroubled(process: number, fromMs: number, toMs: number): boolean {
    const { faults, deaths, setup } = this.history;
    const locks = setup.backend === 'locking';
    const overlaps = (startMs: number, endMs: number): boolean =>
      startMs <= toMs && fromMs <= endMs + RECOVERY_MS;
    return (
      faults.some(
        (fault) =>
          (locks || fault.process === process) &&
          overlaps(fault.fromMs, fault.toMs + (fault.kind === 'lost-replies' ? STORE_MS : 0)),
      ) ||
      (locks && deaths.some(({ atMs }) => overlaps(atMs, atMs + 1000)))
    );
  }

  /** The most that can have passed on this clock. A step back gains nobody anything. */
  elapsedMs(clock: number, fromMs: number, toMs: number): number {
    const steps = this.history.steps.filter(
      ({ process, atMs }) => process === clock && atMs >= fromMs && atMs <= toMs,
    );
    return toMs - fromMs + sum(steps.map(({ byMs }) => Math.max(0, byMs)));
  }

  /** The highest limit that can have applied to the call. */
  limitFor(rule: RuleSetup, call: Call): number {
    const updates = this.history.orders.filter(
      ({ verb, process }) => verb === 'update' && process === call.process,
    );
    const extras = [
      updates.filter(({ sentMs }) => sentMs < call.sentMs).at(-1)?.amount ?? 0,
      ...updates
        .filter(({ sentMs }) => sentMs >= call.sentMs && sentMs <= call.answeredMs)
        .map(({ amount }) => amount),
    ];
    const own = rule.limit + (rule.name === 'login' ? 0 : Math.max(...extras));
    if (rule.name !== 'quota') return own;
    const orders = this.ordersFor(call.client, 'override', 'removeOverride').filter(
      ({ sentMs }) => sentMs <= call.answeredMs,
    );
    const arrived = orders.filter(
      ({ error, answeredMs }) =>
        !error &&
        answeredMs + OVERRIDE_SPREAD_MS <= call.sentMs &&
        !this.isTroubled(call.process, call.sentMs - OVERRIDE_SPREAD_MS, call.answeredMs),
    );
    const possible = orders.filter((order) => !arrived.some(({ sentMs }) => sentMs > endOf(order)));
    const limits = possible.map(({ verb, amount }) => (verb === 'override' ? amount : own));
    return Math.max(...limits, arrived.length > 0 ? 0 : own);
  }
}
