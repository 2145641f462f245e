import type { Random } from '../random';
import type { Process } from './process';
import { CLIENTS, rulesOf } from './setup';

/** Does one thing that an operator might. */
export function giveOrder(process: Process, random: Random): Promise<void> {
  const { limiter, world } = process;
  const { setup } = world.history;
  const client = random.pick(CLIENTS);
  const subject = { attrs: { client } };
  const rule = 'quota';
  if (setup.overrides && random.chance(70)) {
    const limit = random.between(4, 40);
    return random.chance(75)
      ? process.order('override', client, limit, () => limiter.override({ rule, subject, limit }))
      : process.order('removeOverride', client, 0, () => limiter.removeOverride({ rule, subject }));
  }
  const verb = random.pick(['block', 'block', 'update', 'update', 'reset'] as const);
  if (verb === 'reset') return process.order(verb, client, 0, () => limiter.reset(subject, { rule }));
  const amount = verb === 'block' ? random.between(50, 600) : random.between(0, 2);
  return process.order(verb, client, amount, () =>
    verb === 'block' ? limiter.block(subject, amount, { rule }) : limiter.update(rulesOf(setup, amount)),
  );
}
