import { Command, InvalidArgumentError } from 'commander';
import { LIMIT_ADVICE, readLimit } from 'rate-limiter-core/options';
import { LONGEST_OVERRIDE_NOTE } from 'rate-limiter-limiter/admin';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { UsageError } from '../failure';
import { addKeyFlags, durationWithUnit, type KeyFlags, keySettingsOf, subjectText } from '../keys/arguments';
import { addStoreFlags, chosenStore } from '../keys/store-flags';
import type { Io } from '../terminal';
import { list, remove, set } from './actions';
import { type Place, rulesIn } from './known-rules';

interface TargetFlags extends KeyFlags {
  readonly rule: string;
  readonly allClients?: true;
  readonly rules?: string;
}

interface SetFlags extends TargetFlags {
  readonly limit: number;
  readonly burst?: number;
  readonly duration?: number;
  readonly note?: string;
}

const SUBJECT = 'an address, the value of a header or attribute, or a key as "list" prints it';
const EXAMPLES = {
  set: [
    'set acme --rule monthly --limit 50000 --duration 7d --note "Trial"',
    'set --all-clients --rule burst --limit 2 --duration 1h',
  ],
  list: ['list --redis redis://localhost:6379'],
  remove: ['remove acme --rule monthly'],
};

function help(examples: string[]): string {
  return `
Examples:
${examples.map((example) => `  $ rate-limiter overrides ${example}`).join('\n')}

The app needs the option overrides: true.`;
}

function amount(text: string): number {
  const limit = readLimit(text);
  if (limit === undefined) throw new InvalidArgumentError(`It ${LIMIT_ADVICE}.`);
  return limit === 'unlimited' ? Infinity : limit;
}

function noteText(text: string): string {
  if (text.length > LONGEST_OVERRIDE_NOTE)
    throw new InvalidArgumentError(`It must have at most ${LONGEST_OVERRIDE_NOTE} characters.`);
  return text;
}

function subcommand(parent: Command, name: keyof typeof EXAMPLES, description: string): Command {
  return addStoreFlags(parent.command(name).description(description)).addHelpText(
    'after',
    help(EXAMPLES[name]),
  );
}

function withTarget(command: Command): Command {
  return addKeyFlags(
    command
      .argument('[subject]', SUBJECT, subjectText)
      .requiredOption('--rule <name>', 'the rule')
      .option('--all-clients', 'every client of the rule, in place of a subject')
      .option('--rules <file>', "the app's rules file, if the app has not started yet"),
  );
}

/** A variable that the shell left empty must never change everyone's limit. */
function checkTarget(subject: string | undefined, { allClients }: TargetFlags): void {
  if (subject !== undefined && allClients) throw new UsageError('Give a subject or --all-clients, not both.');
  if (subject === undefined && !allClients)
    throw new UsageError('Give a subject. To mean every client of the rule, give --all-clients.');
}

function withOverrides(command: Command, work: (place: Place) => Promise<void>): Promise<void> {
  const connect = chosenStore(command);
  const flags = command.opts<TargetFlags>();
  const fileRules =
    flags.rules === undefined ? [] : rulesIn(readRulesFile(flags.rules), keySettingsOf(flags));
  return connect((connection) => work({ ...connection, fileRules }));
}

export function overridesCommand(io: Io): Command {
  const overrides = new Command('overrides')
    .description("change a rule's limit for one client or for all, while the app runs")
    .addHelpText('after', help(Object.values(EXAMPLES).flat()));
  withTarget(subcommand(overrides, 'set', 'set a limit, in place of any earlier override'))
    .requiredOption('--limit <number>', 'the new limit, or "unlimited"', amount)
    .option('--burst <number>', "a token bucket's size (default: scaled as the limit is)", amount)
    .option('--duration <time>', 'such as 2h or 7d (default: until it is removed)', durationWithUnit)
    .option('--note <text>', 'why, for other operators', noteText)
    .action((subject: string | undefined, flags: SetFlags, command: Command) => {
      checkTarget(subject, flags);
      const { rule, limit, burst = null, duration: durationMs, note } = flags;
      const terms = { limit, burst, durationMs, note: note || null };
      return withOverrides(command, (place) => set(io, place, rule, subject, terms));
    });
  subcommand(overrides, 'list', 'list the overrides in force')
    .option('--rule <name>', 'only this rule')
    .option('--json', 'print JSON')
    .action((flags: { rule?: string; json?: true }, command: Command) =>
      withOverrides(command, (place) => list(io, place, flags)),
    );
  withTarget(subcommand(overrides, 'remove', 'go back to the configured limit')).action(
    (subject: string | undefined, flags: TargetFlags, command: Command) => {
      checkTarget(subject, flags);
      return withOverrides(command, (place) => remove(io, place, flags.rule, subject));
    },
  );
  return overrides;
}
