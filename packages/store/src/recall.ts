import type { Answers, Charge, Receipt } from 'rate-limiter-core';

/**
 * Asks the server about a call that was sent and got no answer. It answers a receipt for each of the call's charges that
 * the server took, or one for its amendment. It rejects while that cannot be known.
 */
export type Recall = () => Promise<readonly (Receipt | undefined)[]>;

export function receiptsOf(charges: readonly Charge[], results: Answers): (Receipt | undefined)[] {
  if (results.some((result, i) => !result!.allowed && !charges[i]!.rule.shadow)) return [];
  return results.map((result) => (result!.allowed ? result : undefined));
}

/** Lets the calls of one batch share a question to the server, which is asked again only if it failed. */
export function sharedQuestion<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | undefined;
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}
