import {
  type Amendment,
  type Answers,
  type Charge,
  type Mode,
  reconciles,
  type Target,
  type Timeout,
} from 'rate-limiter-core';
import type { RuleEvaluator } from 'rate-limiter-core/evaluator';
import {
  type CallBatch,
  ContentionError,
  noAnswers,
  type NotRun,
  type Recall,
  receiptsOf,
} from 'rate-limiter-store';

/** Asks whether a transaction was committed. */
type Committed = () => Promise<boolean>;

interface Call {
  readonly targets: readonly Target[];
  /** The `targetId` of each target. */
  readonly keys: readonly string[];
  readonly writes: boolean;
  /** Its result gives the caller the answer, and must wait for the commit. */
  evaluate(evaluator: RuleEvaluator, nowMs: number, committed: Committed | undefined): () => void;
  fail(error: Error): void;
}

/** Calls that are decided in one transaction, perhaps beside other batches. */
export class SqlBatch implements CallBatch {
  size = 0;
  notRun: NotRun | undefined;
  /** By `targetId`. */
  readonly targets = new Map<string, Target>();
  writes = false;
  /** Whether it may change the count of a rule that reconciles. */
  recallable = false;
  private calls: Call[] = [];

  constructor(
    readonly slot: number,
    readonly timeout: Timeout,
  ) {}

  decide(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    atMs: number | undefined,
    done: (answers: Answers, recall?: Recall) => void,
  ): void {
    let recall: Recall | undefined;
    this.add({
      targets: charges,
      keys,
      writes: mode !== 'peek',
      evaluate(evaluator, nowMs, committed): () => void {
        const results = evaluator.decide(charges, mode, atMs ?? nowMs);
        if (committed)
          recall = async (): ReturnType<Recall> => ((await committed()) ? receiptsOf(charges, results) : []);
        return () => done(results);
      },
      fail: (error) => done(noAnswers(charges, error), error instanceof ContentionError ? undefined : recall),
    });
  }

  amend(
    amendment: Amendment,
    key: string,
    atMs: number | undefined,
    done: (blockedMs: number | Error, recall?: Recall) => void,
  ): void {
    let recall: Recall | undefined;
    this.add({
      targets: [amendment.charge],
      keys: [key],
      writes: true,
      evaluate(evaluator, nowMs, committed): () => void {
        const blockedMs = evaluator.amend(amendment, atMs ?? nowMs);
        if (committed)
          recall = async (): ReturnType<Recall> =>
            (await committed()) ? [{ soft: false, chargedAt: atMs ?? nowMs }] : [];
        return () => done(blockedMs);
      },
      fail: (error) => done(error, error instanceof ContentionError ? undefined : recall),
    });
  }

  /** Runs the calls in order. The result gives the callers their answers. */
  evaluate(evaluator: RuleEvaluator, nowMs: number, committed: Committed | undefined): () => void {
    const answers = this.calls.map((call) => call.evaluate(evaluator, nowMs, committed));
    return () => answers.forEach((answer) => answer());
  }

  fail(error: Error): void {
    for (const call of this.calls) call.fail(error);
  }

  /** Sorts the calls into a batch for each group. That is this batch itself if there is only one. */
  split<Group>(groupOf: (keys: readonly string[]) => Group): Map<Group, SqlBatch> {
    const groups = this.calls.map(({ keys }) => groupOf(keys));
    if (groups.every((group) => group === groups[0])) return new Map([[groups[0] ?? groupOf([]), this]]);
    const parts = new Map<Group, SqlBatch>();
    groups.forEach((group, i) => {
      if (!parts.has(group)) parts.set(group, new SqlBatch(this.slot, this.timeout));
      parts.get(group)!.add(this.calls[i]!);
    });
    // The callers of all parts ask this batch whether they ran, and it can no longer tell.
    this.notRun = undefined;
    return parts;
  }

  private add(call: Call): void {
    call.targets.forEach((target, i) => this.targets.set(call.keys[i]!, target));
    this.size += call.targets.length;
    this.writes ||= call.writes;
    this.recallable ||= call.writes && call.targets.some(reconciles);
    this.calls.push(call);
  }
}
