import * as z from 'zod/mini';
import { RateLimiterError } from '../errors';
import { after } from '../maybe-promise';
import { listOverrides, removeOverride, setOverride } from '../overrides/calls';
import { type Costs, isRecord, ruleNamed, type RuleSet } from '../rules/rule-set';
import { show, validate } from '../rules/validate';
import { durationAdvice, fields, readDuration } from '../rules/values';
import type { Amendment, Mode } from '../store';
import type { Attrs, Cost, Decision, Limiter, LimiterOptions, Subject } from '../types';
import { Engine } from './engine';
import { anyRulesShape, limiterShape, readRuleList, readRules } from './options';
import { unlock } from './unlock';
import { usageOf } from './usage';
import { Waiting } from './waiting';

/** A registered symbol, so that the ESM and CommonJS builds accept each other's limiters. */
const ENGINE = Symbol.for('rate-limiter-kit.engine');

export function engineOf(limiter: unknown): Engine | undefined {
  return (limiter as { [ENGINE]?: Engine } | undefined)?.[ENGINE];
}

export const limiterSchema: z.ZodMiniType<Limiter<unknown>> = z.custom<Limiter<unknown>>(
  (limiter) => engineOf(limiter) !== undefined,
  'must be made by createLimiter(), or be the "limiter" of a middleware',
);

/** Catches `consume(key, 5)`, `{ points: 5 }`, a promise or a Map, which would otherwise charge 1 in silence. */
function checked<T extends object>(options: T | undefined, ...names: (keyof T & string)[]): Partial<T> {
  if (options === undefined) return {};
  if (isRecord(options) && Object.keys(options).every((name) => names.includes(name as keyof T & string)))
    return options;
  throw new RateLimiterError(
    'INVALID_ARGUMENT',
    `The options here are { ${names.join(', ')} }; got ${show(options)}.`,
  );
}

function costsOf(rules: RuleSet, options: { cost?: Cost } | undefined): Costs | undefined {
  const cost = options === undefined ? undefined : checked(options, 'cost').cost;
  return cost === undefined ? undefined : rules.costsOf(cost);
}

function notSynchronous(cause: string): RateLimiterError {
  return new RateLimiterError('NOT_SYNCHRONOUS', `consumeSync cannot wait for ${cause}. Use consume.`);
}

function durationOf(subject: string, given: unknown, leastMs: number): number {
  const durationMs = readDuration(given, leastMs);
  if (durationMs !== undefined) return durationMs;
  throw new RateLimiterError(
    'INVALID_ARGUMENT',
    `${subject} ${durationAdvice(given, leastMs)}; got ${show(given)}.`,
  );
}

function noRuleReached(action: string, [globalRule]: readonly { name: string }[]): string {
  const cause =
    globalRule === undefined
      ? 'the limiter has no rules'
      : `every rule has key: 'global', so none counts a single client. To ${action} everyone, pass { rule: ${JSON.stringify(globalRule.name)} }. For one client, add a rule with another "key"`;
  return `${action}() would change nothing, because ${cause}.`;
}

export function limiterOver<Req, A = Attrs>(engine: Engine): Limiter<Req, A> {
  const { activeRules, settings, store, subjects } = engine;
  const waiting = new Waiting(engine);

  // Not async: wrapping the store's promise in another would add two more to every call.
  function decide(subject: Subject, options: { cost?: Cost } | undefined, mode: Mode): Promise<Decision> {
    try {
      const rules = activeRules.main;
      return Promise.resolve(
        engine.decide(subjects.forAllRules(subject), rules, settings, costsOf(rules, options), mode),
      );
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  async function order(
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
    const described = engine.describe(context, settings);
    if (described instanceof Promise) await described;
    const amendments = subjects.forEachRule(context, rules, (each, own) =>
      after(each.key(own), (key): Amendment => ({ action, charge: { rule: each.stored, key }, amount })),
    );
    await after(amendments, (known) => engine.amend(known));
  }

  const limiter: Omit<Limiter<Req>, 'rules'> = {
    consume: (subject: Subject, options) => decide(subject, options, 'consume'),
    peek: (subject: Subject, options) => decide(subject, options, 'peek'),
    consumeSync(subject: Subject, options) {
      if (store.remote) throw notSynchronous(`a ${store.kind} store`);
      const rules = activeRules.main;
      if (rules.waitsForSlots) throw notSynchronous('a free slot, as "maxWait" asks');
      const context = subjects.forAllRules(subject);
      const costs = costsOf(rules, options);
      const plan = engine.plan(context, rules, settings, costs);
      if (!(plan instanceof Promise)) return engine.ask(plan, context, rules, costs, 'consume') as Decision;
      plan.catch(() => undefined);
      throw notSynchronous('an async callback');
    },
    async wait(subject: Subject, options) {
      const { cost, signal, maxWait = Infinity } = checked(options, 'cost', 'signal', 'maxWait');
      const maxWaitMs = maxWait === Infinity ? maxWait : durationOf('"maxWait"', maxWait, 0);
      return waiting.wait(subjects.forAllRules(subject), cost, signal, maxWaitMs);
    },
    reset: (subject: Subject, options) => order('reset', subject, 0, options),
    unlock: (account) => unlock(engine, account),
    resetAll: () => engine.resetAll(),
    usage: async (subject: Subject) => usageOf(engine, subjects.forAllRules(subject)),
    block: async (subject: Subject, duration, options) =>
      order('block', subject, durationOf("A block's duration", duration, 1), options),
    blocked: async () =>
      store.blocked(
        activeRules.all.map(({ stored }) => stored),
        settings.storeTimeout,
      ),
    override: (override) => setOverride(engine, override),
    overrides: () => listOverrides(engine),
    removeOverride: (target) => removeOverride(engine, target),
    update(rules) {
      activeRules.checkOpen();
      activeRules.update(readRuleList(rules));
      engine.wakeups.wakeAll();
    },
    stats: () => engine.stats(),
    on: (event, listener) => engine.events.on(event, listener),
    close() {
      waiting.close();
      return engine.close();
    },
  };
  // A getter in the literal would make V8 keep the limiter as a dictionary, and look up each method on every call.
  const get = (): unknown => activeRules.all.map(({ definition }) => definition);
  return Object.defineProperties(limiter, {
    rules: { get, enumerable: true, configurable: true },
    [ENGINE]: { value: engine },
  }) as Limiter<Req, A>;
}

const optionsSchema = fields({ ...anyRulesShape, ...limiterShape });

/** A limiter for anything: messages, jobs, outgoing calls, or requests through an adapter's `limiter` option. */
export function createLimiter<Req = Subject, A extends object = Attrs>(
  options: LimiterOptions<Req, A>,
): Limiter<Req, A & Attrs> {
  const settings = validate(optionsSchema, options);
  return limiterOver(new Engine(readRules(options), settings));
}
