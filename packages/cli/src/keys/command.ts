import { Command, InvalidArgumentError, Option } from 'commander';
import { durationAdvice, readDuration } from 'rate-limiter-core/internal';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { UsageError } from '../failure';
import type { Io } from '../terminal';
import { block, blocked, FORMATS, reset, show } from './actions';
import { withRedis } from './connect';
import { Counters, declaredRules } from './counters';

interface Flags {
  readonly redis?: string;
  readonly prefix: string;
  readonly rules?: string;
  readonly rule?: string[];
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | 'true' | 'false';
}

const SUBJECT = 'an address, the value of a header or attribute, or a key as "blocked" prints it';
const EXAMPLES = {
  show: ['show 203.0.113.7 --rules limits.yaml'],
  reset: ['reset 203.0.113.7 --redis redis://localhost:6379', 'reset "$API_KEY" --rule daily'],
  block: ['block 203.0.113.7 1h --rules limits.yaml'],
  blocked: ['blocked', 'blocked --rules limits.yaml --format nft > blocked.nft'],
};

function help(examples: string[]): string {
  return `
Examples:
${examples.map((example) => `  $ rate-limiter keys ${example}`).join('\n')}

Without --rules, the rules are found from the keys in Redis. "show" then cannot
say what is left of a limit, and --format nft needs --rule.`;
}

function subnet(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 128) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 128.');
}

function blockDuration(text: string): number {
  // The library would read milliseconds, which nobody means at a prompt.
  if (/^[\d\s.]+$/.test(text)) throw new InvalidArgumentError('It needs a unit, as in 90s, 15m, 2h or 7d.');
  const durationMs = readDuration(text);
  if (durationMs === undefined) throw new InvalidArgumentError(`It ${durationAdvice(text)}.`);
  return durationMs;
}

function subjectText(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

function subcommand(parent: Command, name: keyof typeof EXAMPLES, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .addOption(new Option('--redis <url>', 'the server, or any node of a Cluster').env('REDIS_URL'))
    .option('--prefix <text>', "the prefix of the app's redisStore", 'rl:')
    .option('--rules <file>', "the app's rules file")
    .option('--rule <name>', 'only this rule; may be repeated', (each, all: string[] = []) => [...all, each])
    .option('--ipv6-subnet <length>', "the app's ipv6Subnet", subnet, 56)
    .addOption(
      new Option('--hash-keys <which>', "the app's hashKeys")
        .choices(['headers', 'true', 'false'])
        .default('headers'),
    )
    .addHelpText('after', help(EXAMPLES[name]));
}

async function withCounters(flags: Flags, work: (counters: Counters) => Promise<void>): Promise<void> {
  if (!flags.redis) throw new UsageError('Say where Redis is, with --redis URL or the variable REDIS_URL.');
  const selection = {
    prefix: flags.prefix,
    policy: flags.rules === undefined ? undefined : readRulesFile(flags.rules),
    names: flags.rule ?? [],
    ipv6Subnet: flags.ipv6Subnet,
    hashKeys: flags.hashKeys === 'headers' ? flags.hashKeys : flags.hashKeys === 'true',
  };
  // A misspelt name is reported without a wait for Redis.
  declaredRules(selection);
  await withRedis(flags.redis, (client) => work(new Counters(client, selection)));
}

export function keysCommand(io: Io): Command {
  const keys = new Command('keys')
    .description('look up, reset and block the clients that Redis counts')
    .addHelpText('after', help(Object.values(EXAMPLES).flat()));
  subcommand(keys, 'show', 'show where a client stands with each rule')
    .argument('<subject>', SUBJECT, subjectText)
    .action((subject: string, flags: Flags) =>
      withCounters(flags, (counters) => show(io, counters, subject)),
    );
  subcommand(keys, 'reset', "forget a client's counts and lift its blocks")
    .argument('<subject>', SUBJECT, subjectText)
    .action((subject: string, flags: Flags) =>
      withCounters(flags, (counters) => reset(io, counters, subject)),
    );
  subcommand(keys, 'block', 'refuse a client for a time')
    .argument('<subject>', SUBJECT, subjectText)
    .argument('<duration>', 'such as 15m, 2h or 7d', blockDuration)
    .action((subject: string, durationMs: number, flags: Flags) =>
      withCounters(flags, (counters) => block(io, counters, subject, durationMs)),
    );
  subcommand(keys, 'blocked', 'list the blocks in force')
    .addOption(new Option('--format <format>', 'nft prints nftables sets').choices(FORMATS).default('text'))
    .action((flags: Flags & { format: (typeof FORMATS)[number] }) => {
      if (flags.format === 'nft' && flags.rules === undefined && flags.rule === undefined) {
        throw new UsageError(
          'Redis does not say which rules are enforced and count by address, and a client can put any address in a ' +
            'header. For --format nft, give --rules FILE, or name each such rule with --rule.',
        );
      }
      return withCounters(flags, (counters) => blocked(io, counters, flags.format));
    });
  return keys;
}
