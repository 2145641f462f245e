import type { BlockedKey, Counter } from 'rate-limiter-core/internal';
import type { Connection, ScriptCall } from './connection';
import { Deadline } from './deadline';
import type { Layout } from './layout';
import { BLOCKED_SCRIPT } from './scripts';

/** Enough made-up tags to meet every node that holds more than a few slots. */
const TAGS_TRIED = 20_000;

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
  const tagByNode = new Map<string, string>();
  for (let n = connection.nodeOf(0) === '' ? 1 : TAGS_TRIED; n > 0; n--) {
    tagByNode.set(connection.nodeOf(connection.slotOf(`${layout.prefix}{${n}}`)), `{${n}}`);
  }
  // SCAN may give a key twice.
  const found = new Map<string, BlockedKey>();
  for (const tag of tagByNode.values()) {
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
