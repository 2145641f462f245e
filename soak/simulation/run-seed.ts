import { setImmediate } from 'node:timers/promises';
import { LONGEST_FAULT_MS, scheduleFaults } from './faults';
import { Fleet } from './fleet';
import { START_MS } from './history';
import { audit } from './ledger';
import { replacePlatform } from './platform';
import { CLIENTS, LONGEST_LEASE_MS } from './setup';
import { Traffic } from './traffic';
import { type Counts, World } from './world';

const TRAFFIC_MS = 3000;
/** For the last calls to end, and the last write-backs to arrive. */
const CALM_MS = 9000;

/** A new process reads the counts, so it knows only what the store holds. */
async function readStore(fleet: Fleet, when: 'end' | 'later'): Promise<void> {
  const { world } = fleet;
  const reader = fleet.start();
  reader.after(0, async () => {
    const read = async (client: string): Promise<void> => {
      for (const { rule, used } of await reader.limiter.usage({ attrs: { client, isLogin: false } })) {
        world.history.readings.push({ when, rule, client, used });
        world.log(reader.id, () => `reads ${rule} of ${client}: ${used}`);
      }
    };
    await Promise.all(CLIENTS.map(read));
    reader.close();
  });
  await world.sleep(1000);
}

async function play(world: World): Promise<void> {
  const fleet = new Fleet(world);
  new Traffic(fleet).schedule(TRAFFIC_MS);
  scheduleFaults(fleet, TRAFFIC_MS);
  await world.sleep(TRAFFIC_MS + LONGEST_FAULT_MS + CALM_MS);
  await readStore(fleet, 'end');
  for (const process of fleet.serving) process.close();
  await world.sleep(LONGEST_LEASE_MS);
  if (world.history.readings.some(({ rule, used }) => rule === 'slots' && used > 0))
    await readStore(fleet, 'later');
}

/** Runs one seed, and answers the promises that were broken. It adds to `counts`, and to `trace` if there is one. */
export async function runSeed(seed: number, counts: Counts, trace?: string[]): Promise<string[]> {
  const world = new World(seed, counts, trace);
  const crashes: string[] = [];
  const onCrash = (error: Error): void => void crashes.push(`crashed: ${error.stack}`);
  process.on('uncaughtException', onCrash);
  const restore = replacePlatform(world.loop, world.random('platform'), START_MS, {
    warn: (code) => void world.history.warnings.push({ process: NaN, atMs: world.loop.nowMs(), code }),
  });
  await play(world);
  restore();
  // Node reports unhandled rejections only now.
  await setImmediate();
  process.off('uncaughtException', onCrash);
  for (const { algorithm } of world.history.setup.rules) world.count(algorithm);
  return [...crashes, ...audit(world.history, (what) => world.count(what))];
}
