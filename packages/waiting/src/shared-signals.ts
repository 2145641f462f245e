/** Passes a caller's abort on to its waits, with one listener for each signal however many waits share it. */
export class SharedSignals {
  private readonly followers = new Map<AbortSignal, Set<AbortController>>();

  /** The result ends the following. */
  follow(signal: AbortSignal, follower: AbortController): () => void {
    const peers = this.followers.get(signal) ?? new Set();
    if (peers.size === 0) signal.addEventListener('abort', this.onAbort);
    this.followers.set(signal, peers.add(follower));
    return () => {
      peers.delete(follower);
      if (peers.size > 0) return;
      signal.removeEventListener('abort', this.onAbort);
      this.followers.delete(signal);
    };
  }

  private readonly onAbort = ({ target }: Event): void => {
    const signal = target as AbortSignal;
    for (const follower of this.followers.get(signal)!) follower.abort(signal.reason);
  };
}
