// Who asks for what, and when. Requests come in bursts on one key, spread over the apps, so that they race for a limit.
import type { Clients, Plan } from './clients';
import { type Period, sleepUntil } from './clock';
import type { Random } from './random';
import { APPS, OVERRIDDEN_RULE, SHED_PATH } from './record';
import { HANDLER_PATH, HOT_PATH, LEASE_MS, SLOTS } from './rules';

const WORKERS = 16;
/** The number of regular clients of each path: few enough for them to be refused often. */
const REGULARS = {
  '/sliding': 4,
  '/fixed': 3,
  '/counter': 5,
  '/bucket': 6,
  '/login': 12,
  '/queue': 4,
  '/work': WORKERS,
  '/wait': 3,
  [HANDLER_PATH]: 2,
  '/lockout': 2,
  '/quota': 2,
  [SHED_PATH]: 1,
  [`/${OVERRIDDEN_RULE}` as const]: 2,
};
const PATHS = Object.keys(REGULARS) as (keyof typeof REGULARS)[];
/** A quota lasts all day, so its clients are replaced this often. */
const GENERATION_MS = 4000;

const HOT_EVERY_MS = 4;

const isLogin = (path: string): boolean => path === '/login' || path === '/lockout';

function workMsOn(path: string, random: Random): number {
  // Some work outlasts its lease, which must then be renewed.
  if (path === '/work') return random.chance(3) ? LEASE_MS + 1000 : random.between(50, 300);
  if (['/wait', HANDLER_PATH, SHED_PATH].includes(path)) return random.between(100, 400);
  return isLogin(path) ? random.between(0, 30) : 0;
}

function burst(random: Random, elapsedMs: number): Plan[] {
  const path = random.pick(PATHS);
  // New keys all the time give a map with no bound the chance to show.
  const isQuota = path === '/quota' || path === SHED_PATH;
  // State that lasts a day would grow with them for the whole run, as it should.
  const strangers = random.chance(15) && !isQuota && path !== '/lockout';
  const number = random.between(1, REGULARS[path]);
  // The second client of the quota stays, so that its count must outlast every fault.
  const regular = isQuota && number === 1 ? `1-${Math.floor(elapsedMs / GENERATION_MS)}` : number;
  return Array.from({ length: random.between(1, path === '/work' ? 2 * SLOTS : 14) }, () => {
    const workMs = workMsOn(path, random);
    // Before the decision, in the queue, or during the work.
    const leavesAfterMs = random.between(0, random.chance(50) ? 3 : workMs + 200);
    return {
      app: random.pick(APPS),
      path,
      client: strangers ? `stranger-${random.between(0, 1e9)}` : `regular-${regular}`,
      workMs,
      status: isLogin(path) && random.chance(60) ? 401 : 200,
      hangUpAfterMs: random.chance(path === HANDLER_PATH ? 50 : 10) ? leavesAfterMs : undefined,
    };
  });
}

export async function sendTraffic(clients: Clients, random: Random, period: Period): Promise<void> {
  const open = new Set<Promise<unknown>>();
  for (let atMs = period.fromMs; atMs < period.toMs; atMs += random.between(0, 56)) {
    const plans = burst(random, atMs - period.fromMs);
    await sleepUntil(atMs);
    const answers: Promise<unknown> = Promise.all(plans.map((plan) => clients.send(plan))).then(() =>
      open.delete(answers),
    );
    open.add(answers);
  }
  await Promise.all(open);
}

/** A steady stream for one global key, through every app. */
export async function sendHotTraffic(clients: Clients, lengthMs: number): Promise<void> {
  const answers: Promise<void>[] = [];
  for (let i = 0, fromMs = Date.now(); i * HOT_EVERY_MS < lengthMs; i++) {
    await sleepUntil(fromMs + i * HOT_EVERY_MS);
    answers.push(
      clients.send({ app: APPS[i % APPS.length]!, path: HOT_PATH, client: 'hot', workMs: 0, status: 200 }),
    );
  }
  await Promise.all(answers);
}

/** Asks for more than a new quota and the `overload` option allow. Nobody hangs up, so every outcome is known. */
export async function sendKnownTraffic(clients: Clients): Promise<void> {
  for (const path of ['/quota', SHED_PATH])
    await Promise.all(
      Array.from({ length: 15 }, (_, i) =>
        clients.send({ app: APPS[i % APPS.length]!, path, client: 'last', workMs: 200, status: 200 }),
      ),
    );
}

/** Asks for every concurrency slot at once. With nothing else in flight, a refusal is a leak. */
export async function claimEverySlot(clients: Clients): Promise<void> {
  await Promise.all(
    Array.from({ length: WORKERS * SLOTS }, (_, i) =>
      clients.send({
        app: APPS[i % APPS.length]!,
        path: '/work',
        client: `regular-${1 + Math.floor(i / SLOTS)}`,
        workMs: 300,
        status: 200,
      }),
    ),
  );
}
