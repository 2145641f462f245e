import fc from 'fast-check';
import type { Decision } from 'rate-limiter-kit';
import { memory, useMatrixStores } from '../support/store-kinds';
import { forAll, runsOn } from './scenarios';
import { DAY, respond, START_MS, timeline } from './timeline';

const upTo = (max: number, min = 0) => fc.noBias(fc.integer({ min, max }));
const sometimes = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });

function rules(algorithm: string, limit: number, windowMs: number) {
  const counted = algorithm !== 'leaky-bucket' && algorithm !== 'concurrency';
  return fc.record({
    algorithm: fc.constant(algorithm),
    limit: upTo(limit, Math.ceil(limit / 4)),
    window: algorithm === 'calendar-window' ? fc.constant('day') : upTo(windowMs, windowMs / 2),
    key: fc.constantFrom('ip', 'ip', 'global'),
    mode: fc.constantFrom('enforce', 'enforce', 'enforce', 'shadow'),
    blockFor: sometimes(upTo(windowMs, 1)),
    ...(counted && {
      soft: sometimes(fc.record({ limit: upTo(limit), window: upTo(windowMs * 2, 1) })),
      count: fc.constantFrom('all', 'failed'),
    }),
    ...(algorithm === 'token-bucket' && { burst: sometimes(upTo(limit, 1)) }),
    ...(algorithm === 'leaky-bucket' && {
      queue: sometimes(upTo(limit)),
      maxWait: sometimes(upTo(windowMs)),
    }),
    ...(algorithm === 'fixed-window' && { align: sometimes(fc.constant('clock')) }),
    ...(algorithm === 'calendar-window' && { timeZone: sometimes(fc.constant('America/New_York')) }),
  });
}

function loginRules(algorithm: string, windowMs: number) {
  const guard = fc.record({
    limit: upTo(6, 2),
    lockout: sometimes(fc.array(upTo(windowMs / 4, 1), { minLength: 1, maxLength: 3 })),
    resetOnSuccess: fc.constantFrom(true, true, false),
  });
  return fc.tuple(rules(algorithm, 6, windowMs), guard).map(([rule, own]) => ({
    ...rule,
    ...own,
    key: 'attr:account',
    count: 'failed',
    blockFor: own.lockout ? undefined : rule.blockFor,
  }));
}

const RESPONSES = [...Array(8).fill('fail'), ...Array(3).fill('succeed')];

function steps(limit: number, windowMs: number, moreActions: string[] = []) {
  const actions = [
    ...moreActions,
    ...Array(8).fill('consume'),
    'peek',
    'settle',
    'settle',
    'refund',
    'release',
    'reset',
    'block',
    'update',
  ];
  return fc.array(
    fc.record({
      advanceMs: fc.oneof(fc.constant(0), upTo(windowMs / 50), upTo(windowMs / 4)),
      action: fc.noBias(fc.constantFrom(...actions)),
      client: fc.constantFrom('a', 'b'),
      cost: upTo(Math.ceil(limit / 3)),
      back: upTo(4, 1),
      /** Whether the next step goes in the same batch. */
      hurry: fc.boolean(),
    }),
    { minLength: 30, maxLength: 60 },
  );
}

const ALGORITHMS = [
  'sliding-window',
  'sliding-log',
  'sliding-counter',
  'fixed-window',
  'token-bucket',
  'leaky-bucket',
  'calendar-window',
  'concurrency',
];

/** Notes the fields of the store's results that a decision does not show, and checks that charges are plain data. */
function watched(subject, usage: unknown[]) {
  const create = (clock) => {
    const store = subject.create(clock);
    const decide = store.decide.bind(store);
    const pick = (results) => results.map(({ used, decidedAt }) => ({ used, decidedAt }));
    store.decide = (charges, ...rest) => {
      if (usage.length === 0) expect(structuredClone(charges)).toEqual(charges);
      const results = decide(charges, ...rest);
      usage.push(Array.isArray(results) ? pick(results) : results.then(pick));
      return results;
    };
    return store;
  };
  return { ...subject, create };
}

async function play(store, ruleList, plan) {
  const named = ruleList.map((rule, i) => ({ ...rule, name: `r${i}` }));
  const usage: unknown[] = [];
  const { limiter, clock } = timeline(watched(store, usage), { rules: named, storeTimeout: '10s' }, START_MS);
  const admitted: Decision[] = [];
  const answers: Promise<Decision>[] = [];
  for (const { advanceMs, action, client, cost, back, hurry } of plan) {
    clock.nowMs += advanceMs;
    if (action === 'consume' || action === 'peek') {
      answers.push(limiter[action](client, { cost: { r0: cost } }));
      if (hurry) continue;
    }
    admitted.splice(0, Infinity, ...(await Promise.all(answers)).filter(({ allowed }) => allowed));
    if (action === 'settle') await admitted.at(-back)?.settle({ r0: cost * 2 });
    if (action === 'refund' || action === 'release') await admitted.at(-back)?.[action]();
    const responding = RESPONSES.includes(action) ? admitted.slice(-back) : [];
    for (const decision of action === 'fail' ? responding : responding.slice(0, 1))
      await respond(decision, action === 'fail' ? 401 : 200);
    const countsClients = limiter.rules.some(({ key }) => key !== 'global');
    if (action === 'reset' && countsClients) await limiter.reset(client);
    if (action === 'block' && countsClients) await limiter.block(client, advanceMs + 1);
    if (action === 'update') limiter.update([{ ...named[0], limit: cost * 2 }, ...named.slice(1)]);
  }
  const decisions = await Promise.all(answers);
  const blocked = (await limiter.blocked()).map((block) => JSON.stringify(block)).sort();
  expect(usage).toHaveLength(decisions.length);
  return { decisions, blocked, usage: await Promise.all(usage) };
}

describe.each(useMatrixStores().filter((store) => store !== memory))('$name', (store) => {
  describe.each([
    ['everyday', 12, 2000],
    ['extreme', 1e12, 200 * DAY],
  ])('it agrees with memory field by field at %s sizes', (_size, limit, longestMs) => {
    test.each(ALGORITHMS)('%s, beside other rules, with every kind of call', (algorithm) => {
      const windowMs = algorithm === 'calendar-window' ? DAY : longestMs;
      const others = fc.array(fc.oneof(...ALGORITHMS.map((each) => rules(each, 12, windowMs))), {
        maxLength: 2,
      });
      const source = fc.tuple(rules(algorithm, limit, windowMs), others, steps(limit, windowMs));
      return forAll(source, runsOn(store, 25), async ([rule, rest, plan]) => {
        expect(await play(store, [rule, ...rest], plan)).toEqual(await play(memory, [rule, ...rest], plan));
      });
    });
  });

  test.each(ALGORITHMS.filter((name) => name !== 'leaky-bucket' && name !== 'concurrency'))(
    '%s with lockout and resetOnSuccess agrees with memory',
    (algorithm) => {
      const windowMs = algorithm === 'calendar-window' ? DAY : 2000;
      const plans = steps(6, windowMs / 2, [...RESPONSES, ...Array(8).fill('consume')]);
      return forAll(
        fc.tuple(loginRules(algorithm, windowMs), plans),
        runsOn(store, 25),
        async ([rule, plan]) => {
          expect(await play(store, [rule], plan)).toEqual(await play(memory, [rule], plan));
        },
      );
    },
  );

  test.each([
    [12, 2000],
    [1e12, 200 * DAY],
  ])('one plain rule of the default algorithm, up to %d per %d ms', (limit, windowMs) => {
    const rule = fc.record({ limit: upTo(limit, limit / 4), window: upTo(windowMs, windowMs / 2) });
    // Equal costs at one moment make a batch that the Lua shortcut takes whole.
    const bursts = steps(limit, windowMs).map((plan) =>
      plan.flatMap((step) => [
        step,
        ...Array(step.hurry ? step.back : 0).fill({ ...step, advanceMs: 0 }),
        { ...step, advanceMs: 0, hurry: false },
      ]),
    );
    return forAll(fc.tuple(rule, bursts), runsOn(store, 25), async ([one, plan]) => {
      expect(await play(store, [one], plan)).toEqual(await play(memory, [one], plan));
    });
  });
});
