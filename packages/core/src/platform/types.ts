import type { AsyncLocalStorage } from 'node:async_hooks';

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
  /** With `endsWithRequest`, it stops if the runtime kills the present request. */
  every(
    periodMs: number,
    callback: () => void,
    options?: { keepsAlive?: boolean; endsWithRequest?: boolean },
  ): Cancel;
  /** Calls back once the sockets have been read. On Node, promises are settled between two such callbacks. */
  nextTurn(callback: () => void): void;
}

/** Calls `work` in one fixed async context, whatever the caller's own is. */
export type RunInContext = <T>(work: () => T) => T;

/** What Node has modules for. */
export interface Builtins {
  isIPv4(text: string): boolean;
  isIPv6(text: string): boolean;
  /** Decodes percent escapes, and never throws. */
  unescape(text: string): string;
  /** A short description on one line, for an error's message. */
  inspect(value: unknown): string;
  /** Little-endian. */
  utf16Of(text: string): Uint8Array;
  toBase64url(text: string): string;
  fromBase64url(text: string): string;
}

/** On Cloudflare Workers, a request lives only while it has work of its own, and its I/O and promises die with it. */
export interface WorkerRuntime {
  /**
   * Keeps the present request alive, also past its response, until the result is called. If the runtime kills it all the
   * same, another request calls `onLost` some seconds later.
   */
  hold(onLost?: () => void): Cancel;
  /** Holds the request until `work` settles, if that is a promise. Use the result in its place. */
  holdFor<T>(work: T, onLost?: () => void): T;
  /** Makes each of the object's functions hold its caller's request. */
  holdCalls(methods: object): void;
  /** The client's address, as Cloudflare saw it. */
  addressOf(request: Request): string | undefined;
  /** Why an option cannot work here. */
  readonly refusals: Record<'overload' | 'watch' | 'storedRules' | 'store', string>;
}

/** All that the library takes from its runtime: time, background work, random values, hashing and warnings. */
export interface Platform extends Builtins {
  /** For deadlines and upkeep. An app's fake timers do not stop it, since the store's replies come in real time. */
  readonly clock: Clock;
  /** For the waits that a rule asks for. It follows an app's fake timers. */
  readonly appClock: Clock;
  epochMs(): number;
  /** The total time that the event loop has had nothing to do. NaN where the runtime does not tell. */
  idleMs(): number;
  /** Remembers the present `AsyncLocalStorage` context. */
  captureContext(): RunInContext;
  /**
   * Starts work that can outlive the present request. A promise or a socket keeps the context in which it was made.
   * On Workers it holds the request, so the work must be short.
   */
  outsideRequest<T>(work: () => T, onLost?: () => void): T;
  /** Any request may use the signal of one of these. */
  readonly AbortController: typeof AbortController;
  readonly AsyncLocalStorage?: typeof AsyncLocalStorage;
  readonly worker?: WorkerRuntime;
  /** A whole number from 0 to below `end`, which is at most 2^48 - 1. Nobody can predict it. */
  randomInt(end: number): number;
  randomText(bytes: number, encoding: 'base64url' | 'hex'): string;
  /** Text is hashed as UTF-8. */
  hash(algorithm: 'sha1' | 'sha256', data: string | Uint8Array, encoding: 'base64url' | 'hex'): string;
  /** Tells an owner who has no listener. */
  warn(code: string, message: string): void;
}
