import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import type { Write } from './record';
import type { RedisPair } from './redis-pair';

const EVERY_MS = 1000;
const SCRIPT = `
  local keys, lasting = redis.call('KEYS', '*'), {}
  for _, key in ipairs(keys) do
    if #lasting < 10 and redis.call('PTTL', key) == -1 then lasting[#lasting + 1] = key end
  end
  return { #keys, lasting }`;

/** Looks at every key's expiry again and again, since the next flush would hide a key that has none. */
export async function scanKeys(redis: RedisPair, untilMs: number, write: Write): Promise<void> {
  while (Date.now() < untilMs) {
    await sleep(EVERY_MS);
    // A dead server cannot be scanned. The checker fails a record with no scans.
    const reply = await command(redis.primary, 'EVAL', SCRIPT, 0).catch(() => undefined);
    if (reply === undefined) continue;
    const [count, withoutExpiry] = reply as [number, string[]];
    write({ type: 'keys', atMs: Date.now(), count, withoutExpiry });
  }
}
