// The rules file, and its rewriting during a run.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Rule as LimiterRule } from 'rate-limiter-kit';
import { stringify } from 'yaml';
import { type Period, sleepUntil } from './clock';
import type { Random } from './random';
import { type LedgerRule, OVERRIDDEN_RULE, type Rule, SHED_PATH, type Write } from './record';

export const SLOTS = 3;
export const LEASE_MS = 3000;
export const HANDLER_PATH = '/handler';
export const HOT_PATH = '/hot';
const HOUR_MS = 3_600_000;
const DAY_MS = 86_400_000;
const LIMITS = [10, 6, 14];

function on(path: string, rule: Omit<Rule, 'name' | 'key' | 'match'>): Rule {
  return { name: path.slice(1), key: 'header:x-client', match: { path }, ...rule };
}

function rulesWith(limit: number): Rule[] {
  return [
    on('/sliding', { algorithm: 'sliding-window', limit, window: 2000 }),
    on('/fixed', { algorithm: 'fixed-window', limit, window: 1000, align: 'clock' }),
    on('/counter', { algorithm: 'sliding-counter', limit: 8, window: 1000 }),
    on('/bucket', { algorithm: 'token-bucket', limit: 4, window: 1000, burst: 8 }),
    { ...on('/bucket', { algorithm: 'sliding-log', limit: 12, window: 1000 }), name: 'site', key: 'global' },
    on('/login', { algorithm: 'sliding-log', limit: 4, window: 2000, count: 'failed', blockFor: 4000 }),
    on('/queue', { algorithm: 'leaky-bucket', limit: 10, window: 500, queue: 10 }),
    on('/work', { algorithm: 'concurrency', limit: SLOTS, window: LEASE_MS, release: 'response' }),
    on('/wait', { algorithm: 'concurrency', limit: 2, window: LEASE_MS, maxWait: 300, release: 'response' }),
    on(HANDLER_PATH, { algorithm: 'concurrency', limit: 2, window: LEASE_MS, release: 'handler' }),
    on('/lockout', {
      algorithm: 'sliding-log',
      limit: 3,
      window: 2000,
      count: 'failed',
      lockout: [2000, 4000],
    }),
    on('/quota', { algorithm: 'calendar-window', limit: 12, window: DAY_MS }),
    on(SHED_PATH, { algorithm: 'calendar-window', limit: 8, window: DAY_MS }),
    on(`/${OVERRIDDEN_RULE}`, { algorithm: 'sliding-log', limit: 6, window: 1000 }),
    { ...on(HOT_PATH, { algorithm: 'sliding-log', limit: 150, window: 2500 }), key: 'global' },
    on('/metered', { algorithm: 'calendar-window', limit: 100_000, window: DAY_MS }),
    on('/sign-in', {
      algorithm: 'sliding-log',
      limit: 5,
      window: HOUR_MS,
      count: 'failed',
      lockout: [HOUR_MS],
    }),
  ];
}

/** Each would raise the limits if any of it were applied. */
const BREAKAGES: ((path: string) => void)[] = [
  (path): void => writeFileSync(path, `${stringify({ rules: rulesWith(1000) })}  - { name: cut`),
  (path): void => writeFileSync(path, stringify({ rules: [...rulesWith(1000), { name: 'typo', limt: 1 }] })),
  (path): void => writeFileSync(path, ''),
  (path): void => rmSync(path),
];

/** A duration without a unit would draw a warning. */
function withUnits(rule: Rule): LimiterRule {
  const unit = (durationMs?: number): string | undefined => (durationMs ? `${durationMs}ms` : undefined);
  return {
    ...rule,
    window: rule.algorithm === 'calendar-window' ? 'day' : unit(rule.window),
    lockout: rule.lockout?.map(unit),
    maxWait: unit(rule.maxWait),
  } as LimiterRule;
}

export function ledgerRule(name: LedgerRule): LimiterRule {
  return withUnits(rulesWith(LIMITS[0]!).find((rule) => rule.name === name)!);
}

export function writeRules(path: string, write: Write, limit = LIMITS[0]!, byRename = false): void {
  const rules = rulesWith(limit);
  write({ type: 'rules', atMs: Date.now(), rules });
  writeFileSync(byRename ? `${path}.new` : path, stringify({ rules: rules.map(withUnits) }));
  if (byRename) renameSync(`${path}.new`, path);
}

/** A good file and a broken one by turns. */
export async function rewriteRules(
  path: string,
  random: Random,
  period: Period,
  write: Write,
): Promise<void> {
  const breakages = random.rounds(BREAKAGES);
  let atMs = period.fromMs;
  for (let turn = 0; (atMs += random.between(4000, 9000)) < period.toMs; turn++) {
    await sleepUntil(atMs);
    if (turn % 2 === 0) {
      writeRules(path, write, LIMITS[(turn / 2 + 1) % LIMITS.length], random.chance(50));
    } else {
      write({ type: 'rules', atMs: Date.now(), rules: null });
      breakages.next().value(path);
    }
  }
}
