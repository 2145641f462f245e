/** Stops a timer. */
export type Cancel = () => void;

/** Its callbacks run outside any request, so that no timer keeps a request's async context alive. */
export interface Clock {
  /** Never goes back. Only the difference between two readings means anything. */
  nowMs(): number;
  /** Keeps the process alive. */
  after(delayMs: number, callback: () => void): Cancel;
  /** As `after`, for work that the process need not stay alive for. */
  inBackground(delayMs: number, callback: () => void): Cancel;
  every(periodMs: number, callback: () => void, options?: { keepsAlive: boolean }): Cancel;
  /** Calls back once the sockets have been read. Promises are settled between two such callbacks. */
  nextTurn(callback: () => void): void;
}

/** Calls `work` in one fixed async context, whatever the caller's own is. */
export type RunInContext = <T>(work: () => T) => T;

/** All that the library takes from its runtime: time, background work, random values, hashing and warnings. */
export interface Platform {
  /** For deadlines and upkeep. An app's fake timers do not stop it, since the store's replies come in real time. */
  readonly clock: Clock;
  /** For the waits that a rule asks for. It follows an app's fake timers. */
  readonly appClock: Clock;
  epochMs(): number;
  /** The total time that the event loop has had nothing to do. NaN where the runtime does not tell. */
  idleMs(): number;
  /** Remembers the present `AsyncLocalStorage` context. */
  captureContext(): RunInContext;
  /** Starts work that can outlive the present request. A promise or a socket keeps the context in which it was made. */
  readonly outsideRequest: RunInContext;
  /** A whole number from 0 to below `end`, which is at most 2^48 - 1. Nobody can predict it. */
  randomInt(end: number): number;
  randomText(bytes: number, encoding: 'base64url' | 'hex'): string;
  /** Text is hashed as UTF-8. */
  hash(algorithm: 'sha1' | 'sha256', data: string | Uint8Array, encoding: 'base64url' | 'hex'): string;
  /** Tells an owner who has no listener. */
  warn(code: string, message: string): void;
}
