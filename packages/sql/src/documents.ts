import type { Documents, DocumentTexts, DocumentWrite, Timeout } from 'rate-limiter-core';
import type { Changes, Reading, RowName, RowValues, Transaction } from './driver';
import { checkFormat, FORMAT, rowIdOf } from './rows';

export type DocumentTransaction = Pick<Transaction, 'names' | 'writes' | 'decide'>;

const ALGORITHM = 'document';
const NEVER = Number.MAX_SAFE_INTEGER;
export const NO_CHANGES: Changes = { rows: [], commitByMs: NEVER };

/** No rule of a user's has a tab in its name. */
function nameOf(space: string, name: string): RowName {
  const rule = `\t${space}`;
  return {
    id: rowIdOf(`${ALGORITHM}\n${rule}\n${name}`),
    rule,
    algorithm: ALGORITHM,
    key: JSON.stringify(name),
  };
}

function distinct(names: readonly RowName[]): RowName[] {
  return [...new Map(names.map((name) => [name.id, name])).values()];
}

function textsById(rows: readonly RowValues[], nowMs: number): Map<string, string> {
  const live = rows.filter(({ expiresAt }) => expiresAt > nowMs);
  for (const { format } of live) checkFormat(format);
  return new Map(live.map(({ id, state }) => [id, state]));
}

/** Each document is a row of the counters' table, so it needs no further table or permission. */
export class SqlDocuments implements Documents {
  constructor(
    private readonly transact: (transaction: DocumentTransaction, timeout: Timeout) => Promise<void>,
    private readonly injectedNow: () => number | undefined,
    private readonly onWrite: (rows: number) => void,
  ) {}

  async read(space: string, names: readonly string[], timeout: Timeout): Promise<DocumentTexts> {
    const rowNames = names.map((name) => nameOf(space, name));
    let found: DocumentTexts | undefined;
    const decide = ({ rows, nowMs: databaseMs }: Reading): Changes => {
      const nowMs = this.injectedNow() ?? databaseMs;
      const texts = textsById(rows, nowMs);
      found = { texts: rowNames.map(({ id }) => texts.get(id)), nowMs };
      return NO_CHANGES;
    };
    await this.transact({ names: distinct(rowNames), writes: false, decide }, timeout);
    return found!;
  }

  async write(
    space: string,
    writes: readonly DocumentWrite[],
    timeout: Timeout,
    expected?: Pick<DocumentWrite, 'name' | 'text'>,
  ): Promise<boolean> {
    const rowNames = writes.map(({ name }) => nameOf(space, name));
    const guard = expected && nameOf(space, expected.name);
    let matches = true;
    const decide = ({ rows: stored, nowMs: databaseMs }: Reading): Changes => {
      const nowMs = this.injectedNow() ?? databaseMs;
      matches = guard === undefined || textsById(stored, nowMs).get(guard.id) === expected?.text;
      if (!matches) return NO_CHANGES;
      const rows = writes.map(({ text, lifeMs }, i) => ({
        ...rowNames[i]!,
        format: FORMAT,
        state: text ?? '{}',
        blockedUntil: 0,
        // The sweeper deletes a row that has expired.
        expiresAt: text === undefined ? 0 : lifeMs === undefined ? NEVER : nowMs + lifeMs,
      }));
      return { rows, commitByMs: NEVER };
    };
    const names = distinct(guard === undefined ? rowNames : [...rowNames, guard]);
    await this.transact({ names, writes: true, decide }, timeout);
    if (matches) this.onWrite(writes.length);
    return matches;
  }
}
