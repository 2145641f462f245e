import { show } from 'rate-limiter-core/options';
import type { StoreRow } from 'rate-limiter-store';

/** A broken promise of the interface, as opposed to a call that rejected. */
export class Finding extends Error {}

/** The message says what happened, and then what to do. */
export function check(holds: boolean, message: string): asserts holds {
  if (!holds) throw new Finding(message);
}

/** As JSON values. A database may change the order of an object's fields. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const fields = Object.entries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    fields.length === Object.keys(b).length &&
    fields.every(([name, value]) => isSame(value, (b as Record<string, unknown>)[name]))
  );
}

/** In words, if there is one. A backend may add fields of its own. */
export function differenceOf(written: StoreRow, read: StoreRow): string | undefined {
  const field = Object.keys(written).find((name) => !isSame(written[name], read[name]));
  return field && `"${field}" was written as ${show(written[field])}, and came back as ${show(read[field])}`;
}

/** Checks that `read` has exactly the rows of `written`, in any order. */
export function checkRows(written: readonly StoreRow[], read: readonly StoreRow[], advice: string): void {
  const byId = new Map(read.map((row) => [row.id, row]));
  const missing = written.filter(({ id }) => !byId.has(id)).length;
  check(missing === 0, `${missing} of ${written.length} rows that were written did not come back. ${advice}`);
  check(
    read.length === written.length,
    `${read.length} rows came back, where ${written.length} exist. ${advice}`,
  );
  for (const row of written) {
    const difference = differenceOf(row, byId.get(row.id)!);
    check(difference === undefined, `A row's ${difference}. ${advice}`);
  }
}

/** As `Promise.all`, but nothing is still running when it rejects. */
export async function all<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
