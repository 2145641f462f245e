import { platform } from 'rate-limiter-core/platform';
import type { StoreBackend, StoreRow } from 'rate-limiter-store';
import { bounded, Connection } from './connection';

export interface Case {
  readonly name: string;
  /** Whether it uses ids or fields that the interface allows, but this release's store does not make. */
  readonly needsAnyRow?: true;
  readonly check: (trial: Trial) => Promise<void>;
}

const LIFE_MS = 10 * 60_000;
const ID_LENGTH = 32;

/** One run of one case. Its ids share a random prefix, so it meets no other rows of the database. */
export class Trial {
  readonly prefix = platform.randomText(12, 'hex');
  /** The database's time at the start. */
  startMs = 0;
  first!: Connection;
  private readonly used = new Set<string>();
  private idCount = 0;
  private rowCount = 0;

  constructor(
    private readonly open: () => StoreBackend | PromiseLike<StoreBackend>,
    readonly timeoutMs: number,
  ) {}

  async run(check: Case['check']): Promise<void> {
    this.first = await this.connect();
    this.startMs = await this.first.time(this.newId());
    try {
      await check(this);
    } catch (error) {
      await this.expireRows().catch(() => undefined);
      throw error;
    }
    await this.expireRows();
  }

  async connect(): Promise<Connection> {
    return new Connection(await bounded('connect()', this.timeoutMs, this.open), this.timeoutMs);
  }

  /** `first` and more. Each has made a call, so that none is still connecting when they race. */
  async connections(count: number): Promise<Connection[]> {
    const all = [this.first];
    while (all.length < count) {
      const connection = await this.connect();
      await connection.time(this.newId());
      all.push(connection);
    }
    return all;
  }

  /** Above every earlier one. */
  newId(): string {
    return this.prefix + (this.idCount++).toString(16).padStart(ID_LENGTH - this.prefix.length, '0');
  }

  newIds(count: number): string[] {
    return Array.from({ length: count }, () => this.newId());
  }

  /** Shaped like the store's own rows, under an algorithm that the store passes over. No two have the same state. */
  row(id: string, fields: Partial<StoreRow> = {}): StoreRow {
    this.used.add(id);
    const name = { id, format: 1, rule: '\tstoreTests', algorithm: 'test', key: '"key"' };
    const expiresAt = Math.floor(this.startMs) + LIFE_MS;
    return { ...name, state: `{"row":${this.rowCount++}}`, blockedUntil: 0, expiresAt, ...fields };
  }

  /** The interface has no way to delete a row but to let it expire. */
  private async expireRows(): Promise<void> {
    await this.first.write([...this.used].map((id) => this.row(id, { expiresAt: 0 })));
  }
}
