import type { Rule } from 'rate-limiter-kit';
import type { Random } from '../random';
import type { RuleSetup, Setup } from './history';

export const CLIENTS = ['ann', 'bob'];
export const LONGEST_LEASE_MS = 60_000;
const DAY_MS = 86_400_000;
const WINDOWS = ['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'];

function quotaRule(random: Random): RuleSetup {
  const algorithm = random.pick([...WINDOWS, 'fixed-window', 'calendar-window', 'calendar-window']);
  const isAligned = algorithm === 'fixed-window' && random.chance(70);
  return {
    name: 'quota',
    algorithm,
    limit: random.between(8, 36),
    // A bucket must not gain a whole token during the run.
    windowMs: algorithm === 'token-bucket' ? 365 * DAY_MS : DAY_MS,
    isAligned,
    onStoreError: random.chance(20) ? random.pick(['refuse', 'fallback'] as const) : undefined,
    notifyAt: isAligned || algorithm === 'calendar-window' ? [0.25, 0.5, 1] : undefined,
  };
}

function rateRule(random: Random, name: 'rate' | 'burst'): RuleSetup {
  const algorithm = random.pick([...WINDOWS, 'leaky-bucket']);
  return {
    name,
    algorithm,
    limit: random.between(1, 4),
    windowMs: random.pick([200, 500, 1000]),
    isGlobal: random.chance(30),
    isAligned: algorithm === 'fixed-window' && random.chance(50),
    onStoreError: random.chance(15) ? random.pick(['refuse', 'allow'] as const) : undefined,
    blockForMs: random.chance(15) ? 300 : undefined,
  };
}

export function drawSetup(random: Random): Setup {
  const rules = [quotaRule(random)];
  if (random.chance(60)) rules.push(rateRule(random, 'rate'));
  if (random.chance(15)) rules.push(rateRule(random, 'burst'));
  if (random.chance(40)) {
    const windowMs = random.pick([600, LONGEST_LEASE_MS, LONGEST_LEASE_MS]);
    rules.push({ name: 'slots', algorithm: 'concurrency', limit: random.between(1, 3), windowMs });
  }
  if (random.chance(20))
    rules.push({ name: 'login', algorithm: 'sliding-log', limit: 2, windowMs: DAY_MS, lockoutMs: 1000 });
  return {
    processes: random.between(2, 3),
    backend: random.pick(['locking', 'optimistic'] as const),
    heedsSignal: random.chance(70),
    conflictPercent: random.pick([0, 0, 5, 20]),
    latencyMs: random.pick([1, 2, 5]),
    overrides: random.chance(25),
    rules,
  };
}

/** The rules as a user writes them. `extra` is added to each limit, but for that of logins. */
export function rulesOf({ rules }: Setup, extra: number): Rule[] {
  return rules.map((rule) => {
    const { name, algorithm, limit, windowMs, onStoreError, notifyAt, blockForMs, lockoutMs } = rule;
    return {
      name,
      algorithm: algorithm as NonNullable<Rule['algorithm']>,
      key: rule.isGlobal ? 'global' : 'attr:client',
      match: { attrs: { isLogin: name === 'login' } },
      limit: name === 'login' ? limit : limit + extra,
      window: algorithm === 'calendar-window' ? 'day' : windowMs,
      ...(rule.isAligned && { align: 'clock' }),
      ...(onStoreError && { onStoreError }),
      ...(notifyAt && { notifyAt }),
      ...(blockForMs && { blockFor: blockForMs }),
      ...(lockoutMs && { count: 'failed', lockout: lockoutMs }),
    };
  });
}
