import assert from 'node:assert/strict';
import { ClientProxy } from '../../examples/overload/load/proxy';
import { type Handler, UNPROTECTED } from '../contenders/overload';
import { withService } from './service';

const WARM_UP_MS = 500;
const MEASURED_MS = 2000;
/** These wait inside the server, so that it never idles while an answer travels. */
const EXTRA_IN_FLIGHT = 8;
const PATIENCE_MS = 30_000;
/** A capacity that was measured on a busy machine is too low, and would flatter every share of it. */
const LEAST_SHARE_OF_IDEAL = 0.85;
const CLIENT = { group: 'all', address: '192.0.2.1', perSecond: 0 };

const measured = new Map<string, number>();

/** The requests a second that an unprotected server answers in a closed loop. Each handler is measured once. */
export async function capacityOf(handler: Handler): Promise<number> {
  const key = JSON.stringify(handler);
  if (!measured.has(key))
    measured.set(
      key,
      await withService({ handler, protection: UNPROTECTED }, (port) => measure(port, handler)),
    );
  return measured.get(key)!;
}

async function measure(port: number, { connections = 1, workMs }: Handler): Promise<number> {
  // A pool answers in waves, so only a whole number of waves gives its true rate.
  const skipped = connections * Math.ceil(WARM_UP_MS / workMs);
  const counted = connections * Math.ceil(MEASURED_MS / workMs);
  const proxy = new ClientProxy(port, true);
  const answersMs: number[] = [];
  let unsent = skipped + counted;
  async function keepSending(): Promise<void> {
    while (unsent-- > 0) {
      const answer = await new Promise((resolve) => proxy.send(CLIENT, PATIENCE_MS, resolve));
      assert.equal(answer, 200, 'A request failed while the capacity was measured.');
      answersMs.push(performance.now());
    }
  }
  await Promise.all(Array.from({ length: 2 * connections + EXTRA_IN_FLIGHT }, keepSending));
  proxy.close();
  const capacity = (counted * 1000) / (answersMs.at(-1)! - answersMs[skipped - 1]!);
  const ideal = (connections * 1000) / workMs;
  if (capacity < LEAST_SHARE_OF_IDEAL * ideal)
    console.log(
      `\nWarning: a handler that could serve ${ideal} requests a second served ${Math.round(capacity)}. The machine may be busy.`,
    );
  return capacity;
}
