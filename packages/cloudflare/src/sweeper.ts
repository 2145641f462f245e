import { platform } from 'rate-limiter-core/platform';
import type { ObjectState } from './runtime';
import type { Table } from './table';

const ROWS_PER_STEP = 2000;
/** Setting an alarm is billed as a written row. */
const LEAST_GAP_MS = 30_000;
/** A sweep reads every row, so a larger table is swept less often. */
const GAP_PER_ROW_MS = 50;
const NEVER = Number.MAX_SAFE_INTEGER;

/** Deletes expired rows on the object's alarm. It only frees storage: every answer checks expiry for itself. */
export class Sweeper {
  private alarmAtMs = NEVER;
  private notBeforeMs = 0;

  constructor(
    private readonly state: ObjectState,
    private readonly table: Table,
  ) {
    void state.blockConcurrencyWhile(async () => {
      this.alarmAtMs = (await state.storage.getAlarm()) ?? NEVER;
    });
  }

  /** Sees to it that a sweep comes at about this time. */
  async sweepBy(dueMs: number): Promise<void> {
    const atMs = Math.max(dueMs, this.notBeforeMs);
    const isSet = this.alarmAtMs < NEVER;
    if (atMs >= this.alarmAtMs - (isSet ? LEAST_GAP_MS : 0)) return;
    this.alarmAtMs = atMs;
    await this.state.storage.setAlarm(atMs);
  }

  async sweep(): Promise<void> {
    const { table, state } = this;
    const nowMs = platform.epochMs();
    this.alarmAtMs = NEVER;
    this.notBeforeMs = nowMs + LEAST_GAP_MS;
    let [kept, dueMs] = [0, NEVER];
    for (let afterId = ''; ;) {
      const rows = table.query<{ id: string; deleteAt: number }>(
        'SELECT id, deleteAt FROM rate_limits WHERE id > ? ORDER BY id LIMIT ?',
        afterId,
        ROWS_PER_STEP,
      );
      const expired: string[] = [];
      for (const { id, deleteAt } of rows)
        if (deleteAt <= nowMs) expired.push(id);
        else dueMs = Math.min(dueMs, deleteAt);
      table.write([], expired);
      kept += rows.length - expired.length;
      if (rows.length < ROWS_PER_STEP) break;
      afterId = rows.at(-1)!.id;
      // A timer lets decisions in, which waiting for storage does not.
      // eslint-disable-next-line no-restricted-globals -- The platform's would run the Worker's timers in this object.
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    this.notBeforeMs = nowMs + Math.max(LEAST_GAP_MS, kept * GAP_PER_ROW_MS);
    if (kept === 0) await state.blockConcurrencyWhile(() => table.dropIfEmpty());
    else await this.sweepBy(dueMs);
  }
}
