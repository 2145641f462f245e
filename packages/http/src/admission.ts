import type { MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest, Outcome } from 'rate-limiter-core/kernel';
import type { Framework } from './framework';

/** A refusal, or `'left'` if the client did not wait for one. */
export type NotAdmitted = Outcome | 'left';

/** A request's right to run its handler. */
export interface Permit {
  readonly admission: Admission;
  readonly isPaused: boolean;
  /** Keeps the permit until the handler is done if the rules let the request pass, and otherwise gives it back. */
  runIf(decide: () => MaybePromise<boolean>): MaybePromise<boolean>;
  /** Gives it back while a rule makes the request wait. */
  pause(): void;
  /** Competes for it again, or requests that have waited would escape the limit. A refusal is made for `request`. */
  resume(request: DecisionRequest): MaybePromise<Permit | NotAdmitted>;
  /** Gives it back unused. */
  cancel(): void;
}

/** Decides whether the process takes a request at all. It comes before the rules, so that a refusal charges nothing. */
export interface Admission {
  readonly needsAddress: boolean;
  /**
   * Gives nothing for a request that it does not cover. `hasWaited` says that an async callback has come before, during
   * which the client may have left.
   */
  admit<Req, Res>(
    framework: Framework<Req, Res>,
    request: DecisionRequest,
    response: Res,
    hasWaited: boolean,
  ): MaybePromise<Permit | NotAdmitted | undefined>;
  /** Refuses those that wait. */
  close(): void;
}

export function isPermit(result: Permit | NotAdmitted): result is Permit {
  return result !== 'left' && 'runIf' in result;
}
