import type { Answers, Charge } from 'rate-limiter-core';

/** The store is well, but others kept a key locked for as long as the call could wait. The call changed nothing. */
export class ContentionError extends Error {
  constructor(server: string, limitMs: number) {
    super(`Another transaction kept the key locked in ${server} for ${limitMs} ms.`);
  }
}

/** The answers of a decision that failed. */
export function noAnswers(charges: readonly Charge[], cause: Error): Answers {
  const answers = charges.map(() => undefined);
  return cause instanceof ContentionError ? Object.assign(answers, { contended: true as const }) : answers;
}
