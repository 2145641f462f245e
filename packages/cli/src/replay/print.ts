import { writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { toError } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { Failure, UsageError } from '../failure';
import { htmlReport } from '../html';
import type { Need } from '../logs/entry';
import type { Traffic } from '../logs/traffic';
import { type Io, printable, printableJson } from '../terminal';
import { needsOfAll } from './needs';
import { withProgress } from './progress';
import { Recording } from './recording';
import { replay } from './replay';
import { Spool } from './spool';
import { needsToSuggest, suggest } from './suggest';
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

/** Reads and sorts the logs, and gives them to `work`. */
function withRecording<T>(
  io: Io,
  traffic: Traffic,
  needs: readonly Need[],
  work: (recording: Recording) => Promise<T>,
): Promise<T> {
  return withProgress(io, traffic.files, async (announce) => {
    const spool = new Spool();
    try {
      const recording = await Recording.of(needs, traffic.batches(needs), spool);
      announce('replaying');
      return await work(recording);
    } finally {
      await spool.close();
    }
  });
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
  const { file, doubts, notes, clients, warnings } = await withRecording(
    io,
    traffic,
    needsToSuggest(policy),
    (recording) => suggest(policy, recording, goal),
  );
  io.stderr.write(warningLines([...traffic.warnings(), ...warnings, ...doubts]));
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
  const report = await withRecording(io, traffic, needsOfAll(policy.rules), (recording) =>
    replay(policy, traffic, recording, flags.compare ?? false),
  );
  io.stdout.write(flags.json ? printableJson(report) : reportText(report));
  if (flags.html === undefined) return;
  const page = htmlReport(report);
  try {
    writeFileSync(flags.html, page);
  } catch (cause) {
    throw new Failure(`${flags.html}: The report cannot be written (${toError(cause).message}).`, { cause });
  }
}
