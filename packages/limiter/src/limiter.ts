import * as z from 'zod/mini';
import {
  after,
  type Amendment,
  type AttrName,
  type Attrs,
  type Decision,
  type Limiter,
  type LimiterOptions,
  type Mode,
  RateLimiterError,
  type Subject,
} from 'rate-limiter-core';
import {
  anyRulesShape,
  badArgument,
  checked,
  DecisionRequest,
  durationOf,
  flagOf,
  limiterShape,
  readAttrs,
  readRuleList,
  readRules,
} from 'rate-limiter-core/kernel';
import { fields, validate } from 'rate-limiter-core/options';
import { platform } from 'rate-limiter-core/platform';
import { type CompiledRule, ruleNamed } from 'rate-limiter-core/rules';
import { listOverrides, removeOverride, setOverride } from 'rate-limiter-overrides';
import { PRIORITIES, type WaitOptions, waitsForSlot } from 'rate-limiter-waiting';
import { assemble, type Parts } from './assemble';
import { keepSlots, OUTGOING, Outgoing } from './outgoing';
import { settleReceipt } from './settle-receipt';
import { unlock } from './unlock';
import { usageOf } from './usage';

/** A registered symbol, so that the ESM and CommonJS builds accept each other's limiters. */
const PARTS = Symbol.for('rate-limiter-kit.parts');

export function partsOf(limiter: unknown): Parts | undefined {
  return (limiter as { [PARTS]?: Parts } | undefined)?.[PARTS];
}

export const limiterSchema: z.ZodMiniType<Limiter<unknown>> = z.custom<Limiter<unknown>>(
  (limiter) => partsOf(limiter) !== undefined,
  'must be made by createLimiter(), or be the "limiter" of a middleware',
);

type ConsumeOptions = Parameters<Limiter['consume']>[1];

function waitsInRule({ stored }: CompiledRule): boolean {
  return waitsForSlot(stored);
}

function notSynchronous(cause: string): RateLimiterError {
  return new RateLimiterError('NOT_SYNCHRONOUS', `consumeSync cannot wait for ${cause}. Use consume.`);
}

function readWaitOptions(options: Parameters<Limiter['wait']>[1]): WaitOptions {
  const {
    cost,
    signal,
    maxWait = Infinity,
    priority = 'normal',
    estimate,
  } = checked(options, 'cost', 'signal', 'maxWait', 'priority', 'estimate');
  const rank = PRIORITIES.indexOf(priority);
  if (rank < 0) throw badArgument(`"priority" must be 'high', 'normal' or 'low'`, priority);
  if (signal != null && typeof signal.throwIfAborted !== 'function')
    throw badArgument('"signal" must be an AbortSignal', signal);
  const maxWaitMs = maxWait === Infinity ? maxWait : durationOf('"maxWait"', maxWait, 0);
  return { cost, signal, maxWaitMs, rank, isEstimate: flagOf('estimate', estimate) };
}

function noRuleReached(action: string, [globalRule]: readonly { name: string }[]): string {
  const cause =
    globalRule === undefined
      ? 'the limiter has no rules'
      : `every rule has key: 'global', so none counts a single client. To ${action} everyone, pass { rule: ${JSON.stringify(globalRule.name)} }. For one client, add a rule with another "key"`;
  return `${action}() would change nothing, because ${cause}.`;
}

export function limiterOver<Req, A = Attrs>(parts: Parts): Limiter<Req, A> {
  const { kernel, waiting, overrides } = parts;
  const { activeRules, settings, store, subjects } = kernel;

  function requestOf(subject: Subject, options: ConsumeOptions | undefined, mode: Mode): DecisionRequest {
    const rules = activeRules.main;
    const context = subjects.forAllRules(subject);
    if (options === undefined) return new DecisionRequest(context, rules, undefined, mode);
    const { cost, estimate } = checked(options, 'cost', 'estimate');
    const request = new DecisionRequest(
      context,
      rules,
      cost === undefined ? undefined : rules.costsOf(cost),
      mode,
    );
    request.isEstimate = flagOf('estimate', estimate);
    return request;
  }

  // Not async: wrapping the store's promise in another would add two more to every call.
  function decide(subject: Subject, options: ConsumeOptions | undefined, mode: Mode): Promise<Decision> {
    try {
      return Promise.resolve(kernel.planAndDecide(requestOf(subject, options, mode)));
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  async function resetOrBlock(
    action: 'reset' | 'block',
    subject: Subject,
    amount: number,
    options?: { rule?: string },
  ): Promise<void> {
    const { rule } = checked(options, 'rule');
    const { all } = activeRules;
    const rules = rule === undefined ? all.filter(({ global }) => !global) : [ruleNamed(all, rule)];
    if (rules.length === 0) throw new RateLimiterError('INVALID_ARGUMENT', noRuleReached(action, all));
    const context = rule === undefined ? subjects.forAllRules(subject) : subjects.forNamedRule(subject);
    const described = readAttrs(context, settings);
    if (described instanceof Promise) await described;
    const amendments = subjects.forEachRule(context, rules, (each, own) =>
      after(each.key(own), (key): Amendment => ({ action, charge: { rule: each.stored, key }, amount })),
    );
    await after(amendments, (known) => kernel.amend(known));
  }

  const limiter: Omit<Limiter<Req>, 'rules'> = {
    consume: (subject: Subject, options) => decide(subject, options, 'consume'),
    peek: (subject: Subject, options) => decide(subject, options, 'peek'),
    consumeSync(subject: Subject, options) {
      if (store.remote) throw notSynchronous(`a ${store.kind} store`);
      if (activeRules.main.rules.some(waitsInRule)) throw notSynchronous('a free slot, as "maxWait" asks');
      const request = requestOf(subject, options, 'consume');
      const charges = kernel.plan(request);
      if (!(charges instanceof Promise)) {
        request.charges = charges;
        return kernel.decide(request) as Decision;
      }
      charges.catch(() => undefined);
      throw notSynchronous('an async callback');
    },
    wait: async (subject: Subject, options) =>
      waiting.wait(subjects.forAllRules(subject), readWaitOptions(options)),
    async run(subject: Subject, job, options): Promise<Awaited<ReturnType<typeof job>>> {
      if (typeof job !== 'function')
        throw badArgument('A job must be a function, as in run(subject, () => work())', job);
      const outcome = await waiting.wait(subjects.forAllRules(subject), readWaitOptions(options));
      const release = keepSlots(outcome);
      try {
        return await job(outcome);
      } finally {
        await release();
      }
    },
    reset: (subject: Subject, options) => resetOrBlock('reset', subject, 0, options),
    settle: (receipt, total) => settleReceipt(parts, receipt, total),
    unlock: (account) => unlock(kernel, account),
    resetAll: () => kernel.resetAll(),
    usage: async (subject: Subject) => usageOf(parts, subjects.forAllRules(subject)),
    block: async (subject: Subject, duration, options) =>
      resetOrBlock('block', subject, durationOf("A block's duration", duration, 1), options),
    blocked: async () =>
      store.blocked(
        activeRules.all.map(({ stored }) => stored),
        settings.storeTimeout,
      ),
    override: (override) => setOverride(kernel, overrides, override),
    overrides: () => listOverrides(kernel, overrides),
    removeOverride: (target) => removeOverride(kernel, overrides, target),
    update(rules) {
      activeRules.checkOpen();
      activeRules.update(readRuleList(rules));
      waiting.wakeAll();
      kernel.events.emit('rules', { source: 'update', version: undefined });
    },
    stats: () => kernel.stats(),
    on: (event, listener) => kernel.events.on(event, listener),
    close: () => kernel.close(),
  };
  platform.worker?.holdCalls(limiter);
  // A getter in the literal would make V8 keep the limiter as a dictionary, and look up each method on every call.
  const get = (): unknown => activeRules.all.map(({ definition }) => definition);
  return Object.defineProperties(limiter, {
    rules: { get, enumerable: true, configurable: true },
    [PARTS]: { value: parts },
    [OUTGOING]: { value: new Outgoing(parts) },
  }) as Limiter<Req, A>;
}

const optionsSchema = fields({ ...anyRulesShape, ...limiterShape });

/** A limiter for anything: messages, jobs, outgoing calls, or requests through an adapter's `limiter` option. */
export function createLimiter<
  Req = Subject,
  A extends object = Attrs,
  R = unknown,
  N extends AttrName<R> = never,
>(options: LimiterOptions<Req, A, R, N>): Limiter<Req, A & Attrs> {
  const settings = validate(optionsSchema, options);
  return limiterOver(assemble(readRules(options), settings));
}
