import type { Random } from '../random';
import type { Fleet } from './fleet';
import { DATABASE, type Fault } from './history';

export const LONGEST_FAULT_MS = 4000;

function breakNetwork({ world, serving }: Fleet, random: Random, kind: Fault['kind']): void {
  const fromMs = world.loop.nowMs();
  // A partition makes an outage only if it outlasts the 3 s that a call may take.
  const toMs =
    fromMs + (kind === 'partition' && random.chance(50) ? LONGEST_FAULT_MS : random.between(20, 2000));
  for (const { id } of random.chance(40) ? serving : [random.pick(serving)]) {
    world.history.faults.push({ kind, process: id, fromMs, toMs });
    world.log(id, () => `FAULT ${kind} until ${toMs}`);
  }
  world.count(kind);
}

function stepClock({ world, serving, database }: Fleet, random: Random): void {
  const process = random.chance(50) ? random.pick(serving) : undefined;
  const byMs = random.pick([-1, 1]) * random.pick([30, 400, 5000]);
  const id = process?.id ?? DATABASE;
  (process ?? database).skewMs += byMs;
  world.history.steps.push({ process: id, atMs: world.loop.nowMs(), byMs });
  world.count(process ? 'process clock steps' : 'database clock steps');
  world.log(id, () => `FAULT clock steps by ${byMs}`);
}

const KINDS = [
  'delay',
  'lost-replies',
  'lost-replies',
  'partition',
  'refused',
  'flaky',
  'step',
  'death',
  'restart',
] as const;

export function scheduleFaults(fleet: Fleet, untilMs: number): void {
  const random = fleet.world.random('faults');
  for (let left = random.between(0, 4); left > 0; left--)
    fleet.world.loop.after(random.between(1, untilMs), () => {
      const kind = random.pick(KINDS);
      if (kind === 'step') stepClock(fleet, random);
      else if (kind === 'death') fleet.replace(random).kill();
      else if (kind === 'restart') fleet.replace(random).close();
      else breakNetwork(fleet, random, kind);
    });
}
