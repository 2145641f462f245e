import { counted } from 'rate-limiter-report/format';
import { ClientAudit } from './client-audit';
import type { LineReader, Need } from './entry';
import { FlagUse, type ReadOptions } from './flag-use';
import type { LogFile } from './log-file';
import { lineReader } from './reader';

/** The logs of one run, and how to read them. */
export interface Traffic {
  readonly files: readonly LogFile[];
  readerFor(needs: readonly Need[]): LineReader;
  /** What was wrong with the logs or the flags, once they have been read. */
  warnings(): string[];
}

export function trafficOf(files: readonly LogFile[], options: ReadOptions): Traffic {
  const use = new FlagUse(options);
  const audit = new ClientAudit(options);
  return {
    files,
    readerFor: (needs) => lineReader(needs, options, use, audit),
    warnings: () => [
      ...files
        .filter(({ unreadable }) => unreadable > 0)
        .map(
          ({ label, unreadable, firstUnreadableLine }) =>
            `${label}: ${counted(unreadable, 'unreadable line')}, the first at line ${firstUnreadableLine}.`,
        ),
      ...use.warnings(),
      ...audit.warnings(),
    ],
  };
}
