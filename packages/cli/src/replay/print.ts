import { writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { toError } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { Failure, UsageError } from '../failure';
import { htmlReport } from '../html';
import type { Traffic } from '../logs/traffic';
import { type Io, printable, printableJson } from '../terminal';
import { withProgress } from './progress';
import { replay } from './replay';
import { suggest } from './suggest';
import { reportText, warningLines } from './text';

export interface OutputFlags {
  json?: boolean;
  html?: string;
  compare?: boolean;
  share?: number;
  margin?: number;
}

export const DEFAULT_PERCENT = 99;

/** YAML forbids two characters that a terminal takes, even in a comment. */
function comment(lines: readonly string[]): string {
  return lines
    .map((line) => `# ${printable(line).replace(/[\ufffe\uffff]/g, '\ufffd')}`.trimEnd() + '\n')
    .join('');
}

export async function printSuggestion(
  io: Io,
  policy: Policy | undefined,
  traffic: Traffic,
  flags: OutputFlags,
): Promise<void> {
  const goal = {
    percent: flags.share ?? DEFAULT_PERCENT,
    isShareGiven: flags.share !== undefined,
    marginPercent: flags.margin,
  };
  const work = (announce: (stage: string) => void): ReturnType<typeof suggest> =>
    suggest(policy, traffic, goal, announce);
  const { file, doubts, notes, clients, warnings } = await withProgress(io, traffic.files, work);
  io.stderr.write(warningLines([...warnings, ...doubts]));
  if (flags.json) {
    io.stderr.write([...notes, ...clients].map((line) => `${printable(line)}\n`).join(''));
    io.stdout.write(printableJson(file));
  } else {
    // The doubts go into the file too, because it outlives the terminal.
    const head = comment([...doubts.map((doubt) => `Warning: ${doubt}`), ...notes]);
    io.stdout.write(head + stringify(file, { aliasDuplicateObjects: false }) + comment(clients));
  }
}

export async function printReport(
  io: Io,
  policy: Policy,
  traffic: Traffic,
  flags: OutputFlags,
): Promise<void> {
  if (flags.margin !== undefined) throw new UsageError('--margin goes with --suggest.');
  const report = await withProgress(io, traffic.files, () => replay(policy, traffic, flags.compare ?? false));
  io.stdout.write(flags.json ? printableJson(report) : reportText(report));
  if (flags.html === undefined) return;
  const page = htmlReport(report);
  try {
    writeFileSync(flags.html, page);
  } catch (cause) {
    throw new Failure(`${flags.html}: The report cannot be written (${toError(cause).message}).`, { cause });
  }
}
