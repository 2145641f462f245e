import type { Documents, DocumentTexts, DocumentWrite, Timeout } from 'rate-limiter-core';
import type { Row, RowName, RowValues } from './row';
import { checkFormat, ROW_FORMAT, rowIdOf } from './row-storage';

/** Reads the rows, with locks if it `writes`, and writes those that `change` answers. */
export type TransactOnRows = (
  rows: { names: readonly RowName[]; writes: boolean; timeout: Timeout },
  change: (stored: readonly RowValues[], nowMs: number) => readonly Row[],
) => Promise<void>;

const ALGORITHM = 'document';
const NEVER = Number.MAX_SAFE_INTEGER;

/** No rule of a user's has a tab in its name. */
export function nameOf(space: string, name: string): RowName {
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
export class RowDocuments implements Documents {
  constructor(private readonly transact: TransactOnRows) {}

  async read(space: string, names: readonly string[], timeout: Timeout): Promise<DocumentTexts> {
    const rowNames = names.map((name) => nameOf(space, name));
    let found: DocumentTexts | undefined;
    await this.transact({ names: distinct(rowNames), writes: false, timeout }, (stored, nowMs) => {
      const texts = textsById(stored, nowMs);
      found = { texts: rowNames.map(({ id }) => texts.get(id)), nowMs };
      return [];
    });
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
    const names = distinct(guard === undefined ? rowNames : [...rowNames, guard]);
    await this.transact({ names, writes: true, timeout }, (stored, nowMs) => {
      matches = guard === undefined || textsById(stored, nowMs).get(guard.id) === expected?.text;
      if (!matches) return [];
      return writes.map(({ text, lifeMs }, i) => ({
        ...rowNames[i]!,
        format: ROW_FORMAT,
        state: text ?? '{}',
        blockedUntil: 0,
        // The sweeper deletes a row that has expired.
        expiresAt: text === undefined ? 0 : lifeMs === undefined ? NEVER : nowMs + lifeMs,
      }));
    });
    return matches;
  }
}
