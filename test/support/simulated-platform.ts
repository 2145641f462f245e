// Virtual time and seeded randomness, for tests with no real I/O, such as those on an SQLite file in this process.
import { setImmediate } from 'node:timers';
import { platform, sleep } from '../../packages/core/src/platform/platform';
import { Random } from '../../soak/random';
import { EventLoop } from '../../soak/simulation/event-loop';
import { replacePlatform } from '../../soak/simulation/platform';

/**
 * Replaces the platform until the result is called. Close every limiter before that. Background timers alone do not keep
 * the time going, so a test lets it pass with the platform's `sleep`.
 */
export function simulatePlatform({ seed = 1, epochMs = Date.UTC(2026, 0, 15, 12) } = {}): () => void {
  // Each callback gets a real turn, so that Jest's own timers still run.
  return replacePlatform(new EventLoop(setImmediate), new Random(seed, 'platform'), epochMs);
}

const POLL_MS = 5;
const PATIENCE_MS = 20_000;

/** Lets the platform's time pass, simulated or real, until `condition` is true. */
export async function passTimeUntil(condition: () => unknown): Promise<void> {
  const endMs = platform.clock.nowMs() + PATIENCE_MS;
  while (!(await condition())) {
    if (platform.clock.nowMs() > endMs) throw new Error(`Never became true: ${condition}`);
    await sleep(POLL_MS);
  }
}
