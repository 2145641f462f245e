import { counted } from 'rate-limiter-report/format';
import { Failure } from '../failure';
import { ClientAudit } from './client-audit';
import type { Entry, Need } from './entry';
import { FORMATS_ADVICE } from './explain';
import { FlagUse, type ReadOptions } from './flag-use';
import type { LogFile } from './log-file';
import { lineReader } from './reader';

const MOST_FILES_NAMED = 5;

/** The logs of one run, and how to read them. */
export class Traffic {
  private readonly use: FlagUse;
  private readonly audit: ClientAudit;

  constructor(
    readonly files: readonly LogFile[],
    private readonly options: ReadOptions,
  ) {
    this.use = new FlagUse(options);
    this.audit = new ClientAudit(options);
  }

  /** The requests of one file after another. They can be read only once. */
  async *batches(needs: readonly Need[]): AsyncGenerator<Entry[]> {
    const { files } = this;
    const read = lineReader(needs, this.options, this.use, this.audit);
    for (const file of files) {
      yield* file.batches(read);
      if (file.isNamed && file.isUnreadable) throw file.failure();
    }
    if (files.some(({ requests }) => requests > 0)) return;
    const label =
      files.length > MOST_FILES_NAMED
        ? counted(files.length, 'file')
        : files.map((file) => file.label).join(', ');
    const cause = this.leftOutWarnings().join(' ') || `The log is empty. ${FORMATS_ADVICE}`;
    throw files.find((file) => file.isUnreadable)?.failure() ?? new Failure(`${label}: ${cause}`);
  }

  /** What was wrong with the logs or the flags, once they have been read. */
  warnings(): string[] {
    return [
      ...this.unreadableWarnings(),
      ...this.leftOutWarnings(),
      ...this.use.warnings(),
      ...this.audit.warnings(),
    ];
  }

  private unreadableWarnings(): string[] {
    const files = this.files.filter(({ unreadable }) => unreadable > 0);
    const warnings = files.slice(0, MOST_FILES_NAMED).map((file) => {
      return file.isUnreadable
        ? `${file.label} was skipped, because no line is readable. Replay it alone to see why.`
        : `${file.label}: ${counted(file.unreadable, 'unreadable line')}, the first at line ${file.firstUnreadableLine}.`;
    });
    const more = files.length - warnings.length;
    if (more > 0)
      warnings.push(
        `There are unreadable lines in ${counted(more, 'more file')}. A report with --json lists each.`,
      );
    return warnings;
  }

  private leftOutWarnings(): string[] {
    const totals = new Map<string, number>();
    for (const { leftOut } of this.files)
      for (const [what, count] of Object.entries(leftOut)) totals.set(what, (totals.get(what) ?? 0) + count);
    return [...totals].map(([what, count]) => `Left out ${counted(count, 'line')}: ${what}.`);
  }
}
