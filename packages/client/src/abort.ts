const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function notify(event: Event): void {
  for (const callback of watchers.get(event.target as AbortSignal) ?? []) callback();
}

/** Returns a function that stops watching. Calls that share a signal share one listener: Node warns at eleven. */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (!signal) return () => {};
  const callbacks = watchers.get(signal) ?? new Set();
  if (callbacks.size === 0) signal.addEventListener('abort', notify);
  watchers.set(signal, callbacks.add(callback));
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', notify);
  };
}

/** Resolves after the time, or as soon as the signal aborts. */
export function sleep(waitMs: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      unwatch();
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : waitMs);
    const unwatch = onAbort(signal, end);
  });
}
