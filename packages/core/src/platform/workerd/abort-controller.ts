class SharedSignal {
  aborted = false;
  reason: unknown = undefined;
  readonly listeners = new Set<() => void>();

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(_type: 'abort', listener: () => void): void {
    this.listeners.add(listener);
  }

  removeEventListener(_type: 'abort', listener: () => void): void {
    this.listeners.delete(listener);
  }
}

/** As much of an `AbortController` as our queues use. workerd's own throws when another request reads its signal. */
export class SharedAbortController {
  readonly signal = new SharedSignal();

  abort(reason: unknown = new DOMException('This operation was aborted', 'AbortError')): void {
    const { signal } = this;
    if (signal.aborted) return;
    [signal.aborted, signal.reason] = [true, reason];
    for (const listener of signal.listeners) listener();
  }
}
