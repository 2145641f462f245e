import type { Batch } from '../remote/batch';

/** Counts the distinct rows of calls that are to share a transaction. */
export class RowBudget {
  private readonly keys = new Set<string>();

  constructor(private readonly mostRows: number) {}

  /** Adds the keys if they fit. The first always do, so that nothing waits for ever. */
  take(keys: readonly string[]): boolean {
    const added = new Set(keys.filter((key) => !this.keys.has(key)));
    if (this.keys.size > 0 && this.keys.size + added.size > this.mostRows) return false;
    for (const key of added) this.keys.add(key);
    return true;
  }

  takeBatch({ calls }: Batch): boolean {
    // A probe has a row too.
    return (
      this.mostRows === Infinity || this.take(calls.length === 0 ? [''] : calls.flatMap(({ keys }) => keys))
    );
  }
}

/** Cuts a batch into parts that each fit a transaction, and keeps the order of its calls. */
export function partsOf(batch: Batch, mostRows: number): Batch[] {
  if (batch.size <= mostRows) return [batch];
  let budget = new RowBudget(mostRows);
  const parts = batch.split((keys) => {
    if (!budget.take(keys)) (budget = new RowBudget(mostRows)).take(keys);
    return budget;
  });
  return parts.map(([, part]) => part);
}
