import { writeFileSync } from 'node:fs';
import { type Policy, toError } from 'rate-limiter-core/internal';
import { stringify } from 'yaml';
import { Failure } from '../failure';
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
}

export const DEFAULT_PERCENT = 99;

export async function printSuggestion(
  io: Io,
  policy: Policy | undefined,
  traffic: Traffic,
  flags: OutputFlags,
): Promise<void> {
  const percent = flags.share ?? DEFAULT_PERCENT;
  const work = (): ReturnType<typeof suggest> => suggest(policy, traffic, percent / 100);
  const { file, notes, warnings } = await withProgress(io, traffic.files, work);
  const about = [`Suggested to leave ${percent}% of the log's clients untouched.`, ...notes].map(printable);
  io.stderr.write(warningLines(warnings));
  if (flags.json) {
    io.stderr.write(`${about.join('\n')}\n`);
    io.stdout.write(printableJson(file));
  } else {
    const comment = about.map((line) => `# ${line}\n`).join('');
    io.stdout.write(comment + stringify(file, { aliasDuplicateObjects: false }));
  }
}

export async function printReport(io: Io, policy: Policy, traffic: Traffic, flags: OutputFlags): Promise<void> {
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
