import { Command, Option } from 'commander';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { UsageError } from '../failure';
import type { Io } from '../terminal';
import { block, blocked, FORMATS, reset, show } from './actions';
import { addKeyFlags, durationWithUnit, type KeyFlags, keySettingsOf, subjectText } from './arguments';
import { Counters, declaredRules } from './counters';
import { addStoreFlags, chosenStore } from './store-flags';

interface Flags extends KeyFlags {
  readonly rules?: string;
  readonly rule?: string[];
}

const SUBJECT = 'an address, the value of a header or attribute, or a key as "blocked" prints it';
const EXAMPLES = {
  show: ['show 203.0.113.7 --rules limits.yaml'],
  reset: ['reset 203.0.113.7 --redis redis://localhost:6379', 'reset "$API_KEY" --rule daily'],
  block: ['block 203.0.113.7 1h --rules limits.yaml --postgres postgres://app@localhost/app'],
  blocked: ['blocked --sqlite limits.db', 'blocked --rules limits.yaml --format nft > blocked.nft'],
};

function help(examples: string[]): string {
  return `
Examples:
${examples.map((example) => `  $ rate-limiter keys ${example}`).join('\n')}

Without --rules, the rules are found from the stored keys. "show" then cannot
say what is left of a limit, and --format nft needs --rule.`;
}

function subcommand(parent: Command, name: keyof typeof EXAMPLES, description: string): Command {
  const command = addStoreFlags(parent.command(name).description(description))
    .option('--rules <file>', "the app's rules file")
    .option('--rule <name>', 'only this rule; may be repeated', (each, all: string[] = []) => [...all, each]);
  return addKeyFlags(command).addHelpText('after', help(EXAMPLES[name]));
}

async function withCounters(command: Command, work: (counters: Counters) => Promise<void>): Promise<void> {
  const connect = chosenStore(command);
  const flags = command.opts<Flags>();
  const selection = {
    policy: flags.rules === undefined ? undefined : readRulesFile(flags.rules),
    names: flags.rule ?? [],
    ...keySettingsOf(flags),
  };
  // A misspelt name is reported without a wait for the store.
  declaredRules(selection);
  await connect((connection) => work(new Counters(connection, selection)));
}

export function keysCommand(io: Io): Command {
  const keys = new Command('keys')
    .description('look up, reset and block the clients that Redis or a database counts')
    .addHelpText('after', help(Object.values(EXAMPLES).flat()));
  subcommand(keys, 'show', 'show where a client stands with each rule')
    .argument('<subject>', SUBJECT, subjectText)
    .action((subject: string, _flags: Flags, command: Command) =>
      withCounters(command, (counters) => show(io, counters, subject)),
    );
  subcommand(keys, 'reset', "forget a client's counts and lift its blocks")
    .argument('<subject>', SUBJECT, subjectText)
    .action((subject: string, _flags: Flags, command: Command) =>
      withCounters(command, (counters) => reset(io, counters, subject)),
    );
  subcommand(keys, 'block', 'refuse a client for a time')
    .argument('<subject>', SUBJECT, subjectText)
    .argument('<duration>', 'such as 15m, 2h or 7d', durationWithUnit)
    .action((subject: string, durationMs: number, _flags: Flags, command: Command) =>
      withCounters(command, (counters) => block(io, counters, subject, durationMs)),
    );
  subcommand(keys, 'blocked', 'list the blocks in force')
    .addOption(new Option('--format <format>', 'nft prints nftables sets').choices(FORMATS).default('text'))
    .action((flags: Flags & { format: (typeof FORMATS)[number] }, command: Command) => {
      if (flags.format === 'nft' && flags.rules === undefined && flags.rule === undefined) {
        throw new UsageError(
          'The store does not say which rules are enforced and count by address, and a client can put any address in a ' +
            'header. For --format nft, give --rules FILE, or name each such rule with --rule.',
        );
      }
      return withCounters(command, (counters) => blocked(io, counters, flags.format));
    });
  return keys;
}
