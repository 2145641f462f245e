import { counted } from '../numbers';
import type { LineReader, Need } from './entry';
import { lineReader } from './formats';
import type { Fields } from './json';
import type { LogFile } from './log-file';

/** The logs of one run, and how to read them. */
export interface Traffic {
  readonly files: readonly LogFile[];
  readerFor(needs: readonly Need[]): LineReader;
  /** What was wrong with the logs or the flags, once they have been read. */
  warnings(): string[];
}

export function trafficOf(files: readonly LogFile[], fields: Fields): Traffic {
  return {
    files,
    readerFor: (needs) => lineReader(needs, fields),
    warnings: () =>
      files
        .filter(({ unreadable }) => unreadable > 0)
        .map(
          ({ label, unreadable, firstUnreadableLine }) =>
            `${label}: ${counted(unreadable, 'unreadable line')}, the first at line ${firstUnreadableLine}.`,
        ),
  };
}
