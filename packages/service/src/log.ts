import { platform } from 'rate-limiter-core/platform';

const QUIET_MS = 10_000;

export type Log = (code: string, message: string) => void;

/** For what a client can cause at will: one line of each code in ten seconds. */
export function throttled(log: Log): Log {
  const lastAt = new Map<string, number>();
  return (code, message) => {
    const now = platform.epochMs();
    if (Math.abs(now - (lastAt.get(code) ?? 0)) < QUIET_MS) return;
    lastAt.set(code, now);
    log(code, message);
  };
}
