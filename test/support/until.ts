import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 2;

/** Waits for I/O to make `condition` true. It polls on real timers, so it works under Jest's fake ones. */
export async function until(condition: () => unknown, mostPolls = 5000): Promise<void> {
  for (let polls = 0; !(await condition()); polls++) {
    if (polls === mostPolls) throw new Error(`Never became true: ${condition}`);
    await sleep(POLL_MS);
  }
}
