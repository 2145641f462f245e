import { setTimeout as sleep } from 'node:timers/promises';

/** Stands in for a database's pool: a query waits for a free connection, and then holds it. */
export class Pool {
  private readonly waiting: (() => void)[] = [];

  constructor(
    private freeConnections: number,
    private readonly queryMs: () => number,
  ) {}

  async query(): Promise<void> {
    if (this.freeConnections > 0) this.freeConnections--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    await sleep(this.queryMs());
    const next = this.waiting.shift();
    if (next === undefined) this.freeConnections++;
    else next();
  }
}
