import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { platform } from 'rate-limiter-core/platform';
import type { ClientConnection, Connection, Duplicate } from './connection';

const DUPLICATE_EVERY_MS = 1000;
/** A duplicate that has reached a frozen server never gets ready. */
const CONNECT_WITHIN_MS = 3000;

export interface FailoverConnection extends Connection {
  /** Changes whenever calls move to another client. Those on the old one may never be answered. */
  generation(): number;
  /** Call it repeatedly while the server is silent or a replica. It connects anew, and moves there once that is ready. */
  reconnect(): void;
  /** A duplicate is closed when every `retain` has had its result called. */
  retain(): () => void;
}

/**
 * A client stays on a demoted or frozen primary for as long as its connection is open, while a new connection finds the
 * new primary. The user's client is not ours to reconnect, so calls move to a duplicate. At most two exist: the one in
 * use, and the one that may replace it.
 */
export function withFailover(own: ClientConnection): FailoverConnection {
  let inUse: Duplicate | undefined;
  let candidate: Duplicate | undefined;
  let timer: NodeJS.Timeout | undefined;
  let nextDuplicateMs = 0;
  let generation = 0;
  let users = 0;

  const takeCandidate = (): Duplicate | undefined => {
    const taken = candidate;
    candidate = undefined;
    clearTimeout(timer);
    return taken;
  };
  const moveTo = (next: Duplicate | undefined): void => {
    if (next === inUse) return;
    inUse?.close();
    inUse = next;
    generation++;
  };
  const closeDuplicates = (): void => {
    takeCandidate()?.close();
    moveTo(undefined);
  };
  // The user's client has left its old connection. Either it is closed, or its next one is as good as ours.
  own.onChange(closeDuplicates);

  return {
    endpoint: own.endpoint,
    slotOf: (key) => own.slotOf(key),
    nodeOf: (slot) => own.nodeOf(slot),
    refresh: (failing) => own.refresh(failing),
    state: () => (inUse ?? own).state(),
    isConnecting: (node) => (inUse ?? own).isConnecting(node),
    run: (script, call) => (inUse ?? own).run(script, call),
    runAll: (script, calls) => (inUse ?? own).runAll(script, calls),
    generation: () => generation,
    reconnect(): void {
      const state = candidate?.state();
      if (state === 'ready') return moveTo(takeCandidate());
      if (state === 'connecting' || users === 0 || performance.now() < nextDuplicateMs) return;
      takeCandidate()?.close();
      nextDuplicateMs = performance.now() + DUPLICATE_EVERY_MS;
      platform.outsideRequest(() => {
        candidate = own.duplicate();
        timer = candidate && setTimeout(() => takeCandidate()?.close(), CONNECT_WITHIN_MS).unref();
      });
    },
    retain(): () => void {
      users++;
      return () => {
        if (--users === 0) closeDuplicates();
      };
    },
  };
}
