export class TimeoutError extends Error {
  override readonly name = 'TimeoutError';

  constructor(server: string, limitMs: number) {
    super(`${server} did not answer within ${limitMs} ms.`);
  }
}

/** The store is well, but others kept a key locked for as long as the call could wait. The call changed nothing. */
export class ContentionError extends Error {
  constructor(server: string, limitMs: number) {
    super(`Another transaction kept the key locked in ${server} for ${limitMs} ms.`);
  }
}
