import type {
  Amendment,
  Answers,
  CallBatch,
  Charge,
  Mode,
  NotRun,
  RuleEvaluator,
  Target,
} from 'rate-limiter-core/internal';

interface Call {
  /** Its result gives the caller the answer, and must wait for the commit. */
  evaluate(evaluator: RuleEvaluator, nowMs: number): () => void;
  fail(error: Error): void;
}

/** Calls that are decided in one transaction, perhaps beside other batches. */
export class SqlBatch implements CallBatch {
  size = 0;
  notRun: NotRun | undefined;
  /** By `targetId`. */
  readonly targets = new Map<string, Target>();
  writes = false;
  private readonly calls: Call[] = [];

  constructor(
    readonly slot: number,
    readonly timeoutMs: number,
  ) {}

  decide(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    atMs: number | undefined,
    done: (answers: Answers) => void,
  ): void {
    charges.forEach((charge, i) => this.targets.set(keys[i]!, charge));
    this.size += charges.length;
    this.writes ||= mode !== 'peek';
    this.calls.push({
      evaluate(evaluator, nowMs): () => void {
        const results = evaluator.decide(charges, mode, atMs ?? nowMs);
        return () => done(results);
      },
      fail: () => done(charges.map(() => undefined)),
    });
  }

  amend(
    amendment: Amendment,
    key: string,
    atMs: number | undefined,
    done: (blockedMs: number | Error) => void,
  ): void {
    this.targets.set(key, amendment.charge);
    this.size++;
    this.writes = true;
    this.calls.push({
      evaluate(evaluator, nowMs): () => void {
        const blockedMs = evaluator.amend(amendment, atMs ?? nowMs);
        return () => done(blockedMs);
      },
      fail: done,
    });
  }

  /** Runs the calls in order. The result gives the callers their answers. */
  evaluate(evaluator: RuleEvaluator, nowMs: number): () => void {
    const answers = this.calls.map((call) => call.evaluate(evaluator, nowMs));
    return () => answers.forEach((answer) => answer());
  }

  fail(error: Error): void {
    for (const call of this.calls) call.fail(error);
  }
}
