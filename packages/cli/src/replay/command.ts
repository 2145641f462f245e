import { statSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { UsageError } from '../failure';
import type { Fields } from '../logs/json';
import { LogFile } from '../logs/log-file';
import { trafficOf } from '../logs/traffic';
import type { Io } from '../terminal';
import { DEFAULT_PERCENT, type OutputFlags, printReport, printSuggestion } from './print';
import { marginOption } from './suggest/margin-option';

interface Flags extends OutputFlags {
  rules?: string;
  suggest?: boolean;
  field?: Fields;
}

const HELP = `
Reads the common and combined logs of Apache and nginx, and the JSON lines of
nginx, Caddy and pino-http, plain or gzipped.

Examples:
  rate-limiter replay access.log access.log.*.gz --rules limits.yaml
  rate-limiter replay access.log --rules limits.yaml --compare --html report.html
  rate-limiter replay access.log --suggest --share 99.9 > limits.yaml
  rate-limiter replay - --rules limits.yaml --field attr:plan=account.plan < app.log`;

function readPercent(text: string): number {
  const [, digits, sign] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const percent = Number(digits);
  if (!(percent > 0 && percent <= 100))
    throw new InvalidArgumentError('Give a percentage above 0 and up to 100, such as 99.9.');
  if (percent <= 1 && sign === '')
    throw new InvalidArgumentError(
      `Write ${percent}% or ${Number((percent * 100).toFixed(8))}%, whichever you mean.`,
    );
  return percent;
}

function addField(text: string, fields: Fields | undefined): Fields {
  const [, what, path] = /^(ip|time|method|path|status|header:[^=]+|attr:[^=]+)=(.+)$/i.exec(text) ?? [];
  if (what === undefined || path === undefined) {
    throw new InvalidArgumentError(
      'Write WHAT=FIELD, such as ip=client.address. WHAT is ip, time, method, path, status, header:NAME or attr:NAME.',
    );
  }
  // Only an attribute's name has a letter case.
  const need = /^attr:/i.test(what) ? `attr:${what.slice('attr:'.length)}` : what.toLowerCase();
  return new Map(fields).set(need, path);
}

/** Equal for two names of one file. */
function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return ino === 0n ? path : `${dev}:${ino}`;
  } catch {
    return path;
  }
}

function checkUsage(logs: readonly string[], flags: Flags): void {
  if (flags.rules === undefined && !flags.suggest)
    throw new UsageError('Name a rules file with --rules FILE, or ask for one with --suggest.');
  if (flags.share !== undefined && !flags.suggest) throw new UsageError('--share goes with --suggest.');
  const identities = logs.map(identityOf);
  const repeated = logs.find((_, i) => identities.indexOf(identities[i]!) < i);
  if (repeated !== undefined)
    throw new UsageError(`${repeated} is named twice, so its requests would count twice.`);
  if (flags.html !== undefined && [...identities, identityOf(flags.rules!)].includes(identityOf(flags.html)))
    throw new UsageError(`--html would overwrite ${flags.html}, which is an input.`);
}

export function replayCommand(io: Io): Command {
  return new Command('replay')
    .description("run access logs through the limiter, on the logs' own clock")
    .argument('<log...>', 'log files in any order, or - for standard input')
    .option('--rules <file>', 'a YAML or JSON rules file')
    .option('--json', 'print JSON')
    .option('--html <file>', 'also write a report with charts')
    .option('--compare', "run every algorithm in each rule's place")
    .addOption(
      new Option(
        '--suggest',
        'print rules that fit the traffic; with --rules, those with new limits',
      ).conflicts(['compare', 'html']),
    )
    .option(
      '--share <percent>',
      `the clients that --suggest leaves untouched (default: ${DEFAULT_PERCENT}%)`,
      readPercent,
    )
    .addOption(marginOption())
    .option(
      '--field <what=field>',
      'the JSON field that holds ip, time, method, path, status, header:NAME or attr:NAME (repeatable)',
      addField,
    )
    .addHelpText('after', HELP)
    .action(async (logs: string[], flags: Flags) => {
      checkUsage(logs, flags);
      const policy = flags.rules === undefined ? undefined : readRulesFile(flags.rules);
      const files = logs.map((name) => new LogFile(name, () => io.stdin));
      const traffic = trafficOf(files, flags.field ?? new Map<string, string>());
      await (flags.suggest
        ? printSuggestion(io, policy, traffic, flags)
        : printReport(io, policy!, traffic, flags));
    });
}
