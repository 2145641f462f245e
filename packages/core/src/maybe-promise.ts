// A request that meets no async callback and no remote store is decided without a promise.

export type MaybePromise<T> = T | Promise<T>;

/** Continues at once with a plain value, and later with a promise. */
export function after<T, U>(value: MaybePromise<T>, next: (value: T) => MaybePromise<U>): MaybePromise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Turns the thenables that users' callbacks return, such as a query builder, into our own promises. */
export function adopt<T>(value: T | PromiseLike<T>): MaybePromise<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === 'function'
    ? Promise.resolve(value)
    : (value as T);
}

/** What `run` gives, or what `recover` gives if that throws or rejects. */
export function attempt<T>(
  run: () => MaybePromise<T>,
  recover: (error: unknown) => MaybePromise<T>,
): MaybePromise<T> {
  try {
    const value = run();
    return value instanceof Promise ? value.catch(recover) : value;
  } catch (error) {
    return recover(error);
  }
}

export function mapAll<T, U>(items: readonly T[], map: (item: T) => MaybePromise<U>): MaybePromise<U[]> {
  const values: MaybePromise<U>[] = [];
  try {
    for (const item of items) values.push(map(item));
  } catch (error) {
    // Callbacks that have started may yet reject, and nobody else would handle that.
    void Promise.allSettled(values);
    throw error;
  }
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as U[]);
}
