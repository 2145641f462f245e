import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BlockedKey, Counter } from 'rate-limiter-core/internal';
import type { Connection, ScriptCall } from './connection';
import { Deadline } from './deadline';
import type { Layout } from './layout';
import { BLOCKED_SCRIPT } from './scripts';

const SLOTS = 16_384;
const CONNECT_POLL_MS = 5;

/** Until a client is ready, it does not know its nodes. */
async function connected(connection: Connection, timeoutMs: number): Promise<void> {
  const endMs = performance.now() + timeoutMs;
  while (connection.state() !== 'ready') {
    if (performance.now() >= endMs) throw new Error('The Redis client is not connected.');
    await sleep(CONNECT_POLL_MS);
  }
}

/** A hash tag that leads to each node that can hold our keys. */
function tagForEachNode(connection: Connection, prefix: string): string[] {
  const slotOf = (tag: string): number => connection.slotOf(prefix + tag);
  // One server, or a prefix with a tag of its own.
  if (slotOf('{0}') === slotOf('{1}')) return ['{0}'];
  const unmet = new Set(Array.from({ length: SLOTS }, (_, slot) => connection.nodeOf(slot)));
  const tags: string[] = [];
  // The numbers below 110,000 reach every slot.
  for (let n = 0; unmet.size > 0 && n < 110_000; n++) {
    if (unmet.delete(connection.nodeOf(slotOf(`{${n}}`)))) tags.push(`{${n}}`);
  }
  return tags;
}

function within(timeoutMs: number, connection: Connection, call: ScriptCall): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const deadline = new Deadline(timeoutMs, () =>
      reject(new Error(`Redis did not answer within ${timeoutMs} ms.`)),
    );
    (connection.run(BLOCKED_SCRIPT, call) as Promise<unknown[]>)
      .then(resolve, reject)
      .finally(() => deadline.close());
  });
}

/** Scans every node, a page at a time. A script does it, because that goes the same way in every client. */
export async function listBlocked(
  connection: Connection,
  layout: Layout,
  counters: readonly Counter[],
  timeoutMs: number,
  atMs: number | undefined,
): Promise<BlockedKey[]> {
  await connected(connection, timeoutMs);
  // SCAN may give a key twice.
  const found = new Map<string, BlockedKey>();
  for (const tag of tagForEachNode(connection, layout.prefix)) {
    let cursor = '0';
    do {
      const args = [cursor, `${tag.length}`, `${atMs ?? ''}`];
      const page = await within(timeoutMs, connection, { keys: [layout.prefix + tag], args });
      cursor = String(page[0]);
      for (let i = 1; i < page.length; i += 2) {
        const block = layout.blockOf(String(page[i]), counters);
        if (block)
          found.set(String(page[i]), {
            rule: block.counter.name,
            key: block.key,
            retryAfterMs: Number(page[i + 1]),
          });
      }
    } while (cursor !== '0');
  }
  return [...found.values()];
}
