import {
  type Amendment,
  type AmendResult,
  type Charge,
  type ChargeRef,
  type ChargeResult,
  type Mode,
  reconciles,
  type Timeout,
} from 'rate-limiter-core';
import { groupBy } from './group-by';

/** Why a failed call is known not to have run. A `mixed` one was in a batch with the keys of several shards. */
export type NotRun = 'unsent' | 'mixed';

export interface CallFailure {
  readonly error: Error;
  readonly notRun?: NotRun | undefined;
  /**
   * Only if the call may have run, and a rule in its batch reconciles. It asks the server, and answers a reference for each
   * charge that was taken, or one for the amendment. It rejects while that cannot be known.
   */
  readonly recall?: (() => Promise<readonly (ChargeRef | undefined)[]>) | undefined;
}

/** `keys` has the store's key of each charge, and `atMs` is the injected clock. A class for the same reason as `ChargeData`. */
export class DecideCall {
  constructor(
    readonly charges: readonly Charge[],
    readonly keys: readonly string[],
    readonly mode: Mode,
    readonly atMs: number | undefined,
    readonly done: (outcome: ChargeResult[] | CallFailure) => void,
  ) {}
}

export interface AmendCall {
  readonly amendment: Amendment;
  readonly keys: readonly [string];
  readonly atMs: number | undefined;
  readonly done: (outcome: AmendResult | CallFailure) => void;
}

export type StoreCall = DecideCall | AmendCall;

export interface BatchReply {
  /** The server's time when it ran the batch. */
  readonly nowMs: number;
  /** One for each call. */
  readonly results: readonly (ChargeResult[] | AmendResult)[];
}

/** Asks the server about a batch that got no answer. There is no reply if it changed nothing. */
export type FindReply = () => Promise<BatchReply | undefined>;

/** Calls that go to the server together. */
export class Batch {
  readonly calls: StoreCall[] = [];
  /** How many charges and amendments it holds. Only a probe has none. */
  size = 0;
  /** Whether it may change the count of a rule that reconciles, so that the server may be asked later if it ran. */
  recallable = false;

  constructor(
    readonly hashSlot: number,
    readonly timeout: Timeout,
    /** For a batch that its sender may try again after its deadline: its name, and how long its reply is kept. */
    readonly retried?: { readonly name: string; readonly keepMs: number },
  ) {}

  add(call: StoreCall): this {
    this.calls.push(call);
    this.size += call.keys.length;
    this.recallable ||= this.retried === undefined && isReconciled(call);
    return this;
  }

  resolve({ results }: BatchReply): void {
    const { calls } = this;
    // Each result is of its call's kind.
    for (let i = 0; i < calls.length; i++) calls[i]!.done(results[i] as never);
    // A batch that has reached old space would keep its calls alive until the next full collection.
    calls.length = 0;
  }

  fail(error: Error, notRun: NotRun | undefined, findReply?: FindReply): void {
    const reply = findReply && sharedQuestion(findReply);
    this.calls.forEach((call, i) =>
      call.done({
        error,
        notRun,
        recall: reply && (async (): Promise<Refs> => refsIn(await reply(), call, i)),
      }),
    );
  }

  /** Sorts the calls into a batch for each group. That is this batch itself if there is only one. */
  split<Group>(groupOf: (keys: readonly string[]) => Group): [Group, Batch][] {
    const groups = [...groupBy(this.calls, ({ keys }) => groupOf(keys))];
    if (groups.length <= 1) return [[groups[0]?.[0] ?? groupOf([]), this]];
    return groups.map(([group, calls]) => [
      group,
      calls.reduce((part, call) => part.add(call), new Batch(this.hashSlot, this.timeout)),
    ]);
  }
}

/** Lets callers share a question to the server, which is asked again only if it failed. */
export function sharedQuestion<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | undefined;
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}

function isReconciled(call: StoreCall): boolean {
  if ('charges' in call) return call.mode !== 'peek' && call.charges.some(reconciles);
  return 'ref' in call.amendment && reconciles(call.amendment.charge);
}

type Refs = (ChargeRef | undefined)[];

function refsIn(reply: BatchReply | undefined, call: StoreCall, index: number): Refs {
  if (reply === undefined) return [];
  if ('amendment' in call) {
    // After the clock has stepped back, the key's time is ahead of the server's.
    const { chargedAt } = reply.results[index] as AmendResult;
    return [{ soft: false, chargedAt: Math.max(chargedAt, call.atMs ?? reply.nowMs) }];
  }
  const results = reply.results[index] as ChargeResult[];
  if (results.some(({ allowed }, i) => !allowed && !call.charges[i]!.rule.shadow)) return [];
  return results.map((result) => (result.allowed ? result : undefined));
}
