import { RateLimiterError, toError } from '../errors';
import { show } from '../options/validate';
import { nearest } from '../options/values';
import { platform } from '../platform/platform';
import type { LimiterEvents } from '../types';

type Name = keyof LimiterEvents;
type Listeners = { [E in Name]: readonly ((detail: LimiterEvents[E]) => unknown)[] };

/** Unlike an EventEmitter, this keeps a faulty listener from failing a request. */
export class Events {
  readonly listeners: Listeners = {
    decision: [],
    regionSync: [],
    rules: [],
    storeCall: [],
    storeError: [],
    storeRecovered: [],
    threshold: [],
    warning: [],
  };
  private readonly warned = new Set<string>();
  private readonly held: LimiterEvents['warning'][] = [];

  on<E extends Name>(event: E, listener: (detail: LimiterEvents[E]) => unknown): () => void {
    const names = Object.keys(this.listeners);
    if (!names.includes(event)) {
      const guess = nearest(String(event), names);
      const advice = guess === undefined ? `The events are ${names.join(', ')}.` : `Did you mean "${guess}"?`;
      throw new RateLimiterError('INVALID_ARGUMENT', `There is no event ${show(event)}. ${advice}`);
    }
    if (typeof listener !== 'function') {
      throw new RateLimiterError('INVALID_ARGUMENT', `A listener must be a function; got ${show(listener)}.`);
    }
    // Its own identity, so that one function can be added twice and removed once.
    const entry = (detail: LimiterEvents[E]): unknown => listener(detail);
    const listeners = this.listeners as Record<E, readonly (typeof entry)[]>;
    listeners[event] = [...listeners[event], entry];
    // Not at once, so that every listener that is added in this turn hears them.
    if (event === 'warning' && this.held.length > 0) void Promise.resolve().then(this.emitHeld);
    return () => {
      listeners[event] = listeners[event].filter((other) => other !== entry);
    };
  }

  readonly emit = <E extends Name>(event: E, detail: LimiterEvents[E]): void => {
    const listeners = this.listeners[event];
    if (listeners.length === 0) return log(event, detail);
    for (const listener of listeners) {
      try {
        const result = listener(detail);
        if (result instanceof Promise) result.catch((error: unknown) => this.blame(event, error));
      } catch (error) {
        this.blame(event, error);
      }
    }
  };

  warnOnce(code: string, message: string): void {
    if (this.warned.has(code)) return;
    this.warned.add(code);
    this.emit('warning', { code, message });
  }

  /** Nobody can listen to a limiter that is still being made, so this waits one turn of the event loop for a listener. */
  warnAtStartUp(code: string, message: string): void {
    if (this.listeners.warning.length > 0) this.emit('warning', { code, message });
    else if (this.held.push({ code, message }) === 1) platform.appClock.nextTurn(this.emitHeld);
  }

  private readonly emitHeld = (): void => {
    for (const warning of this.held.splice(0)) this.emit('warning', warning);
  };

  private blame(event: Name, error: unknown): void {
    this.warnOnce('LISTENER_FAILED', `A '${event}' listener failed: ${toError(error).message}`);
  }
}

/** Limiters that share a store all hear of its outage, which is worth one line. */
const logged = new WeakSet<Error>();

/** What an owner must hear of even without a listener. */
function log(event: Name, detail: unknown): void {
  if (event === 'warning') {
    const { code, message } = detail as LimiterEvents['warning'];
    platform.warn(code, message);
  } else if (event === 'storeError' && !logged.has(detail as Error)) {
    logged.add(detail as Error);
    const message = `The store is unavailable, so "onStoreError" answers until it is back: ${(detail as Error).message}`;
    platform.warn('STORE_UNAVAILABLE', message);
  }
}
