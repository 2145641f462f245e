// What an operator does during a run: changes an override, reads stored usage, and reads the fleet view as `rate-limiter top` does.
import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter, type Limiter } from 'rate-limiter-kit';
import { readEveryLimiter } from 'rate-limiter-monitor/internal';
import type { StoreContract } from '../packages/core/src/store';
import { type Period, sleepUntil } from './clock';
import { type LedgerRule, OVERRIDDEN_RULE, type Write } from './record';
import { ledgerRule } from './rules';
import { connect, type StoreAccess } from './store-client';

/** Below the rule's own limit, above it, and none. */
const LIMITS = [3, 9, null];
const CHANGE_EVERY_MS = 5000;
/** Each app reports about every 2 seconds. */
const REPORTED_MS = 5000;

export class Operator {
  private readonly limiter: Limiter;

  private constructor(
    private readonly connection: ReturnType<typeof connect>,
    private readonly write: Write,
  ) {
    this.limiter = createLimiter({
      rules: [
        { name: OVERRIDDEN_RULE, key: 'header:x-client', algorithm: 'sliding-log', limit: 1, window: '1s' },
      ],
      store: connection.store,
      overrides: true,
    });
    // The apps report the same outages and losses.
    this.limiter.on('storeError', () => undefined);
    this.limiter.on('warning', () => undefined);
  }

  static async start(access: StoreAccess, write: Write): Promise<Operator> {
    const connection = connect(access);
    await connection.ping();
    return new Operator(connection, write);
  }

  async changeOverrides(period: Period): Promise<void> {
    const target = { rule: OVERRIDDEN_RULE, allClients: true } as const;
    for (let turn = 0, atMs = period.fromMs; atMs < period.toMs; turn++, atMs += CHANGE_EVERY_MS) {
      await sleepUntil(atMs);
      const limit = LIMITS[turn % LIMITS.length] ?? null;
      const fromMs = Date.now();
      const change: Promise<unknown> =
        limit === null ? this.limiter.removeOverride(target) : this.limiter.override({ ...target, limit });
      const confirmed = await change.then(
        () => true,
        () => false,
      );
      this.write({ type: 'override', fromMs, toMs: Date.now(), limit, confirmed });
    }
  }

  /** Each reading has a new limiter, which knows nothing but what the store tells it. */
  async readUsage(rule: LedgerRule, client: string): Promise<void> {
    const limiter = createLimiter({ rules: [ledgerRule(rule)], store: this.connection.store });
    limiter.on('storeError', () => undefined);
    const request = { method: 'GET', path: `/${rule}`, headers: { 'x-client': client } };
    const { degraded, reason, limit, remaining } = await limiter.peek(request, { cost: 0 });
    const used = degraded || reason === 'store' ? null : limit - remaining;
    this.write({ type: 'usage', atMs: Date.now(), rule, client, used });
    await limiter.close();
  }

  /** Call it when no request is open. */
  async readFleet(): Promise<void> {
    await sleep(REPORTED_MS);
    const { documents } = this.connection.store as StoreContract;
    const [view] = await readEveryLimiter(documents, REPORTED_MS, '24h', 1);
    if (view === undefined) return;
    const { admitted, delayed, refused, shedHigh, shedNormal, shedLow } = view.traffic.totals;
    this.write({
      type: 'fleet',
      atMs: Date.now(),
      admitted: admitted + delayed,
      refused,
      shed: shedHigh + shedNormal + shedLow,
      processes: view.coverage.processes.flatMap(({ overload }) => overload ?? []),
    });
  }

  async close(): Promise<void> {
    await this.limiter.close();
    await this.connection.close();
  }
}
