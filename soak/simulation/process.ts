import { createLimiter, type Limiter } from 'rate-limiter-kit';
import { defineStore } from 'rate-limiter-kit/store';
import { Connection } from './connection';
import type { Database } from './database';
import type { Host } from './event-loop';
import type { Order, Span } from './history';
import { rulesOf } from './setup';
import type { World } from './world';

/** One process, from its start to its end. A restart makes another. */
export class Process implements Host {
  isAlive = true;
  skewMs = 0;
  isClosing = false;
  limiter!: Limiter;
  private readonly connection: Connection;

  constructor(
    readonly world: World,
    database: Database,
    readonly id: number,
  ) {
    this.connection = new Connection(world, database, id, this);
    this.after(0, () => this.start());
  }

  /** A process that is shutting down starts nothing new. */
  after(delayMs: number, work: () => unknown): void {
    this.world.loop.on(this, delayMs, () => void (this.isClosing || work()));
  }

  span(): Span {
    return { process: this.id, sentMs: this.world.loop.nowMs(), answeredMs: Infinity };
  }

  /** Makes a call, and notes when and how it ended. */
  async record(span: Span, label: string, call: () => unknown): Promise<void> {
    const { world, id } = this;
    world.log(id, () => label);
    try {
      await call();
    } catch (error) {
      const { code, name, stack } = error as NodeJS.ErrnoException;
      span.error = name === 'RateLimiterError' ? code! : name === 'AbortError' ? name : String(stack);
    }
    span.answeredMs = Math.min(span.answeredMs, world.loop.nowMs());
    world.log(id, () => `${label}: ${span.error ?? 'done'}`);
  }

  order(verb: Order['verb'], client: string, amount: number, call: () => unknown): Promise<void> {
    const order = { ...this.span(), verb, client, amount };
    this.world.history.orders.push(order);
    this.world.count(verb);
    return this.record(order, `${verb} ${client} ${amount}`, call);
  }

  /** Shuts down as the manual says: first the limiter, then the store's client. */
  close(): void {
    this.after(0, async () => {
      this.isClosing = true;
      await this.order('close', 'limiter', 0, () => this.limiter.close());
      this.connection.isClosed = true;
    });
  }

  kill(): void {
    this.isAlive = false;
    this.world.history.deaths.push({ process: this.id, atMs: this.world.loop.nowMs() });
    this.world.count('deaths');
    this.world.log(this.id, () => 'dies');
  }

  private start(): void {
    const { world, id } = this;
    const { setup, notices, warnings } = world.history;
    const limiter = createLimiter({
      store: defineStore(this.connection),
      rules: rulesOf(setup, 0),
      overrides: setup.overrides,
    });
    this.limiter = limiter;
    limiter.on('storeError', ({ message }) => {
      world.count('outages');
      world.log(id, () => `storeError: ${message}`);
    });
    limiter.on('storeRecovered', () => world.log(id, () => 'storeRecovered'));
    limiter.on('warning', ({ code, message }) => {
      warnings.push({ process: id, atMs: world.loop.nowMs(), code });
      world.log(id, () => `${code}: ${message}`);
    });
    limiter.on('threshold', ({ key, threshold, used, limit }) => {
      notices.push({ key, threshold, used, limit, atMs: world.loop.nowMs() });
      world.count('notices');
      world.log(id, () => `notice ${threshold} for ${key}: ${used} of ${limit}`);
    });
  }
}
