import { setTimeout as sleep } from 'node:timers/promises';
import type { Write } from './record';
import type { Servers } from './servers';

const EVERY_MS = 1000;

/** Looks at every key's expiry again and again, since the next flush would hide a key that has none. */
export async function scanKeys(servers: Servers, untilMs: number, write: Write): Promise<void> {
  while (Date.now() < untilMs) {
    await sleep(EVERY_MS);
    // A dead server cannot be scanned. The checker fails a record with no scans.
    const scan = await servers.scan().catch(() => undefined);
    if (scan !== undefined) write({ type: 'keys', atMs: Date.now(), ...scan });
  }
}
