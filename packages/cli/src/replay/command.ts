import { Command, InvalidArgumentError, Option } from 'commander';
import { parseRange } from 'rate-limiter-core/keys';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { UsageError } from '../failure';
import type { Fields } from '../logs/fields';
import { findLogs, identityOf } from '../logs/find-logs';
import { logFormatOf } from '../logs/log-format';
import { Traffic } from '../logs/traffic';
import type { Io } from '../terminal';
import { DEFAULT_PERCENT, type OutputFlags, printReport, printSuggestion } from './print';

interface Flags extends OutputFlags {
  rules?: string;
  suggest?: boolean;
  field?: Fields;
  logFormat?: string;
  trustProxy?: number | string[];
}

const HELP = `
Reads the logs of Apache, nginx, Caddy, pino-http, HAProxy, Envoy, Istio,
Traefik, IIS, AWS ALB, CloudFront and Cloudflare, plain or gzipped, also as
Docker, Kubernetes or syslog wrap them.

Examples:
  rate-limiter replay access.log access.log.*.gz --rules limits.yaml
  rate-limiter replay AWSLogs/ --rules limits.yaml --compare --html report.html
  rate-limiter replay access.log --suggest --share 99.9 > limits.yaml
  rate-limiter replay access.log --rules limits.yaml --trust-proxy 10.0.0.0/8
  rate-limiter replay access.log --rules limits.yaml --log-format '%a %t "%r" %>s'
  rate-limiter replay - --rules limits.yaml --field attr:plan=account.plan < app.log`;

const PERCENT = /^\s*(\d*\.?\d+)\s*(%?)\s*$/;

function readPercent(text: string): number {
  const [, digits, sign] = PERCENT.exec(text) ?? [];
  const percent = Number(digits);
  if (!(percent > 0 && percent <= 100))
    throw new InvalidArgumentError('Give a percentage above 0 and up to 100, such as 99.9.');
  if (percent <= 1 && sign === '')
    throw new InvalidArgumentError(
      `Write ${percent}% or ${Number((percent * 100).toFixed(8))}%, whichever you mean.`,
    );
  return percent;
}

function readMargin(text: string): number {
  const [, digits, sign] = PERCENT.exec(text) ?? [];
  const percent = Number(digits);
  if (!(percent <= 100_000))
    throw new InvalidArgumentError('Give a percentage from 0 to 100,000, such as 50.');
  // A small number is more likely a factor or a fraction than a percentage.
  if (percent > 0 && percent < 5 && sign === '')
    throw new InvalidArgumentError(
      `A margin is a percentage, and 100 doubles the limits. Write ${percent}% if you mean that.`,
    );
  return percent;
}

function addField(text: string, fields: Fields | undefined): Fields {
  const [, what, path] =
    /^(ip|time|duration|duration_ms|method|path|status|header:[^=]+|attr:[^=]+)=(.+)$/i.exec(text) ?? [];
  if (what === undefined || path === undefined) {
    throw new InvalidArgumentError(
      'Write WHAT=FIELD, such as ip=client.address. WHAT is ip, time, duration, duration_ms, method, path, status, header:NAME or attr:NAME.',
    );
  }
  // Only an attribute's name has a letter case.
  const need = /^attr:/i.test(what) ? `attr:${what.slice('attr:'.length)}` : what.toLowerCase();
  return new Map(fields).set(need, path);
}

const MOST_PROXIES = 100;

function addProxies(text: string, earlier: Flags['trustProxy']): number | string[] {
  const isCount = /^\s*\d+\s*$/.test(text) && Number(text) <= MOST_PROXIES;
  if (isCount && earlier === undefined) return Number(text);
  const ranges = text.trim().split(/[\s,]+/);
  if (typeof earlier === 'number' || ranges.some((range) => parseRange(range) === undefined)) {
    throw new InvalidArgumentError(
      `Give either the number of proxies (0 to ${MOST_PROXIES}), or their addresses and CIDR ranges, such as 10.0.0.0/8,192.0.2.7.`,
    );
  }
  return [...(earlier ?? []), ...ranges];
}

function checkUsage(flags: Flags): void {
  if (flags.rules === undefined && !flags.suggest)
    throw new UsageError('Name a rules file with --rules FILE, or ask for one with --suggest.');
  if (flags.share !== undefined && !flags.suggest) throw new UsageError('--share goes with --suggest.');
}

export function replayCommand(io: Io): Command {
  return new Command('replay')
    .description("run access logs through the limiter, on the logs' own clock")
    .argument('<log...>', 'log files or directories in any order, or - for standard input')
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
    .option(
      '--margin <percent>',
      'what --suggest adds to each limit (default: 50%, or more if page loads need it)',
      readMargin,
    )
    .option(
      '--field <what=field>',
      'the JSON field or log variable that holds ip, time, duration, duration_ms, method, path, status, header:NAME or attr:NAME (repeatable)',
      addField,
    )
    .option('--log-format <format>', 'an nginx log_format or an Apache LogFormat, as in its configuration')
    .option(
      '--trust-proxy <proxies>',
      'the number of proxies before the server that wrote the log, or their addresses and CIDR ranges',
      addProxies,
    )
    .addHelpText('after', HELP)
    .action(async (names: string[], flags: Flags) => {
      checkUsage(flags);
      const policy = flags.rules === undefined ? undefined : readRulesFile(flags.rules);
      const logs = findLogs(names, () => io.stdin);
      if (
        flags.html !== undefined &&
        [...logs.keys(), identityOf(flags.rules!)].includes(identityOf(flags.html))
      )
        throw new UsageError(`--html would overwrite ${flags.html}, which is an input.`);
      const fields = flags.field ?? new Map<string, string>();
      const format = flags.logFormat === undefined ? undefined : logFormatOf(flags.logFormat, fields);
      const traffic = new Traffic([...logs.values()], { fields, format, trustProxy: flags.trustProxy });
      await (flags.suggest
        ? printSuggestion(io, policy, traffic, flags)
        : printReport(io, policy!, traffic, flags));
    });
}
