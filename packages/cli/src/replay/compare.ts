import { ALGORITHM_NAMES, sliceOf, traitsOf } from 'rate-limiter-core/algorithms';
import { DecisionRequest, type Kernel, type Outcome } from 'rate-limiter-core/kernel';
import { contextOf, type RequestContext } from 'rate-limiter-core/keys';
import type { ParsedRule } from 'rate-limiter-core/rules';
import { LastWindow } from './last-window';
import { kernelOn } from './player';
import type { AlgorithmReport } from './report';

/** Those that take a limit for a duration. */
const ALGORITHMS = ALGORITHM_NAMES.filter(
  (name) => !traitsOf(name).followsCalendar && !traitsOf(name).holdsSlots,
);
const EXACT = ALGORITHMS.findIndex((name) => traitsOf(name).history === 'hits');

// The memory store's layout: a record with its two links, and a stamp and a count for each further entry of a log.
const COUNTER_BYTES = 76;
const ENTRY_BYTES = 16;

class Contender {
  admitted = 0;
  differing = 0;
  mostBytes = 0;
  heldLimit = true;
  readonly kernel: Kernel;
  readonly lastWindow: LastWindow;
  private readonly entryBytes: number;

  constructor(
    readonly algorithm: ParsedRule['algorithm'],
    rule: ParsedRule,
    windowMs: number,
    private readonly clock: () => number,
  ) {
    const { limit, cost, burst, queue, maxWait, align } = rule;
    const own = algorithm === rule.algorithm ? { burst, queue, maxWait, align } : {};
    this.kernel = kernelOn(clock, { rules: [{ algorithm, limit, window: windowMs, cost, ...own }] });
    const { history } = traitsOf(algorithm);
    this.lastWindow = new LastWindow(windowMs, history === 'slices' ? sliceOf(windowMs) : 1);
    this.entryBytes = history === 'counts' ? 0 : ENTRY_BYTES;
  }

  decide(context: RequestContext, staysCharged: boolean): Outcome {
    const { kernel } = this;
    const mode = staysCharged ? 'consume' : 'peek';
    return kernel.planAndDecide(
      new DecisionRequest(context, kernel.activeRules.main, undefined, mode),
    ) as Outcome;
  }

  countAdmission(key: string, staysCharged: boolean, limit: number, cost: number): void {
    const { kernel, lastWindow } = this;
    this.admitted++;
    if (staysCharged) {
      if (lastWindow.add(key, this.clock(), cost) > limit) this.heldLimit = false;
      const bytes = kernel.stats().keys * COUNTER_BYTES + lastWindow.extraSlices * this.entryBytes;
      this.mostBytes = Math.max(this.mostBytes, bytes);
    }
  }
}

/** Every algorithm in one rule's place, each alone with the rule's requests. */
export class Comparison {
  private readonly contenders: Contender[];
  private requests = 0;

  constructor(rule: ParsedRule, windowMs: number, clock: () => number) {
    this.contenders = ALGORITHMS.map((algorithm) => new Contender(algorithm, rule, windowMs, clock));
  }

  add(key: string, { attrs }: RequestContext, staysCharged: boolean): void {
    const context = contextOf({ key });
    context.attrs = attrs;
    const outcomes = this.contenders.map((contender) => contender.decide(context, staysCharged));
    const exact = outcomes[EXACT]!;
    // A limit may differ from one client to the next, and a bucket reports its burst in place of it.
    const limit = exact.results[0]?.limit ?? Infinity;
    this.contenders.forEach((contender, i) => {
      const { allowed, results } = outcomes[i]!;
      if (allowed) contender.countAdmission(key, staysCharged, limit, results[0]?.cost ?? 1);
      if (allowed !== exact.allowed) contender.differing++;
    });
    this.requests++;
  }

  report(): AlgorithmReport[] {
    return this.contenders.map(({ algorithm, admitted, lastWindow, heldLimit, differing, mostBytes }) => ({
      algorithm,
      admitted,
      peak: lastWindow.peak,
      heldLimit,
      differingShare: differing / Math.max(1, this.requests),
      estimatedBytes: mostBytes,
    }));
  }

  async close(): Promise<void> {
    await Promise.all(this.contenders.map(({ kernel }) => kernel.close()));
  }
}
