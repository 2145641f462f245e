import { type Charge, type LimiterOptions, RateLimiterError } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import { DecisionRequest, DENIED, type Kernel, type Outcome, type Policy } from 'rate-limiter-core/kernel';
import { contextOf, type RequestContext } from 'rate-limiter-core/keys';
import { memoryStore } from 'rate-limiter-core/memory';
import { createLimiter, partsOf } from 'rate-limiter-limiter';
import { counted, formatCount } from 'rate-limiter-report/format';
import type { Entry } from '../logs/entry';
import { namedRules } from '../named-rules';
import { Needs } from './needs';
import type { Recording } from './recording';

/** Far above the store's default, because the rules may be meant for Redis, which forgets nobody. */
const MOST_KEYS = 20_000_000;

type Watcher = (outcome: Outcome, context: RequestContext, status: number | undefined, entry: Entry) => void;

/** The real limiter, with a memory store of its own. */
export function kernelOn(clock: () => number, policy: Policy): Kernel {
  const store = memoryStore({ clock, maxKeys: MOST_KEYS });
  // The app may have overrides, which some fields of an unlimited rule need.
  const limiter = createLimiter({ ...policy, store, overrides: true } as LimiterOptions);
  // The report says so if the store fills.
  limiter.on('warning', () => undefined);
  return partsOf(limiter)!.kernel;
}

/** Puts logged requests to the limiter, on the log's clock. */
export class Player {
  nowMs = -Infinity;
  readonly needs: Needs;
  readonly kernel: Kernel;
  /** The limiter's own warnings of a limit or a period that some request gave no value for. */
  private readonly missing: string[] = [];
  private invalid = 0;
  private firstInvalid: string | undefined;

  constructor(
    policy: Policy,
    private readonly requests: Recording,
  ) {
    const rules = namedRules(policy);
    this.needs = new Needs(rules, requests.needs);
    const playable = rules
      .filter(({ algorithm }) => !traitsOf(algorithm).holdsSlots)
      // A notice changes no decision, and its markers would count as keys.
      .map((rule) => ({ ...rule, notifyAt: undefined }));
    this.kernel = kernelOn(() => this.nowMs, { ...policy, rules: playable });
    this.kernel.events.on('warning', ({ code, message }) => {
      if (code === 'ATTRIBUTE_MISSING') this.missing.push(message);
    });
  }

  async play(watch: Watcher): Promise<void> {
    try {
      for await (const entries of this.requests.batches()) {
        for (const entry of entries) {
          const request = this.plan(entry);
          const outcome = this.kernel.decide(request) as Outcome;
          const status = this.needs.statusOf(entry);
          watch(outcome, request.context, status, entry);
          if (outcome.allowed && outcome.charges.some(({ rule }) => rule.followsResponse))
            await outcome.settlement.conclude(status, rethrow);
        }
      }
    } finally {
      await this.kernel.close();
    }
  }

  /** Records the requests that `keeps` picks by what they would be charged. It decides none. */
  filter(
    keeps: (charges: readonly Charge[], isDenied: boolean, entry: Entry) => boolean,
  ): Promise<Recording> {
    return this.requests
      .filter((entry) => {
        const { charges } = this.plan(entry);
        return keeps(charges, charges === DENIED, entry);
      })
      .finally(() => this.kernel.close());
  }

  /** What makes the figures less than exact, beside the rules' needs and the faults of the logs. */
  warnings(): string[] {
    const warnings = [...this.missing];
    if (this.invalid > 0) {
      warnings.push(
        `${counted(this.invalid, 'request')} had an invalid attribute, which in an app is an error that charges nothing. Here they count as admitted. The first: ${this.firstInvalid}`,
      );
    }
    return [...warnings, ...this.storeWarnings()];
  }

  storeWarnings(): string[] {
    const { evictions } = this.kernel.stats();
    if (evictions === 0) return [];
    return [
      `More than ${formatCount(MOST_KEYS)} counters were live at once, so ${formatCount(evictions)} were forgotten, which can hide refusals.`,
    ];
  }

  /** The first step of `consumeSync`, without the rules that would have to guess. A file's rules are never async. */
  private plan(entry: Entry): DecisionRequest {
    this.nowMs = entry.timeMs;
    const context = contextOf(this.needs.take(entry));
    const rules = this.kernel.activeRules.main;
    // The limiter leaves out the rules that an earlier mount has applied.
    if (entry.facts.includes(undefined))
      context.applied = { includes: ({ name }): boolean => !this.needs.areMet(name, entry) };
    const request = new DecisionRequest(context, rules, undefined, 'consume');
    request.charges = this.chargesOf(request);
    return request;
  }

  private chargesOf(request: DecisionRequest): readonly Charge[] {
    try {
      return this.kernel.plan(request) as readonly Charge[];
    } catch (error) {
      if (!(error instanceof RateLimiterError) || error.code !== 'INVALID_RESULT') throw error;
      this.invalid++;
      this.firstInvalid ??= error.message;
      return [];
    }
  }
}

function rethrow(error: unknown): never {
  throw error;
}
