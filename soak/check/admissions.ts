// The bounds of docs/algorithms.md and docs/redis.md.
import { APPS, type Exchange, type FaultName, type Rule, type SoakRecord } from '../record';
import { ROUNDING_MS } from './allowances';
import type { Counter } from './counters';
import type { Fail } from './failure';
import { faultsIn, isOutage, limitsIn, lossesIn, outagesIn } from './timeline';
import { type Window, windowsOf } from './windows';

/** These keep a healthy store from renewing a lease for most of its length. */
const STALLS: readonly FaultName[] = ['lock', 'kill-writer', 'full-pool'];

export interface WindowCounts {
  exact: number;
  reached: number;
  aroundFault: number;
}

/** The requests that one store admitted, and how many times it may have started from zero. */
interface Share {
  readonly store: string;
  readonly admitted: Exchange[];
  readonly lives: number;
}

/** The most that one store may admit in the first `spanMs` of a window. */
function boundOf(rule: Rule, limit: number, spanMs: number): number {
  const refill = (elapsedMs: number): number => Math.floor((elapsedMs * limit) / rule.window);
  if (rule.algorithm === 'token-bucket') return (rule.burst ?? limit) + refill(spanMs);
  // Its requests are answered after their turn, so this tests the pace too.
  if (rule.algorithm === 'leaky-bucket') return 1 + refill(spanMs + ROUNDING_MS);
  return limit;
}

function sharesOf(record: SoakRecord, rule: Rule, { admitted, fromMs, toMs }: Window): Share[] {
  // Even if the store keeps its counts, a lease that cannot be renewed runs out.
  const losses =
    rule.algorithm === 'concurrency'
      ? faultsIn(record, fromMs, toMs).filter(({ name }) => isOutage(record, name) || STALLS.includes(name))
      : lossesIn(record, fromMs, toMs);
  const outages = outagesIn(record, fromMs, toMs).filter(({ name }) => name !== 'flush');
  // With the store healthy, `degraded` excuses nothing.
  if (outages.length === 0) return [{ store: 'a healthy store', admitted, lives: 1 + losses.length }];
  return [
    {
      store: 'the store around a fault',
      admitted: admitted.filter((each) => !each.degraded),
      lives: 1 + losses.length,
    },
    ...APPS.map((app) => ({
      store: `the fallback of ${app}`,
      admitted: admitted.filter((each) => each.degraded && each.app === app),
      lives: outages.length,
    })),
  ];
}

export function checkAdmissions(record: SoakRecord, counters: Counter[], fail: Fail): WindowCounts {
  const counts = { exact: 0, reached: 0, aroundFault: 0 };
  for (const counter of counters) {
    const { rule } = counter;
    for (const window of windowsOf(counter)) {
      const { fromMs, toMs } = window;
      const shares = sharesOf(record, rule, window);
      const isExact = shares.length === 1 && shares[0]!.lives === 1;
      const limit = Math.max(...limitsIn(record, rule.name, fromMs, toMs));
      let reached = false;
      for (const { store, admitted, lives } of shares) {
        const bounds = admitted.map(({ endedMs }) => lives * boundOf(rule, limit, endedMs - fromMs));
        reached ||= bounds.some((bound, i) => i + 1 === bound && bound >= limit);
        const over = bounds.findLastIndex((bound, i) => i + 1 > bound);
        if (over >= 0)
          fail(
            'over-admitted',
            `${counter.name}: ${store} admitted ${over + 1} from ${fromMs}; the bound is ${bounds[over]}.`,
          );
      }
      counts[isExact ? 'exact' : 'aroundFault']++;
      if (isExact && reached) counts.reached++;
    }
  }
  return counts;
}
