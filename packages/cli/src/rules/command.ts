import { userInfo } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { parseWithMessages } from 'rate-limiter-core/options';
import {
  checkStorable,
  DEFAULT_NAME,
  LONGEST_AUTHOR,
  LONGEST_NOTE,
  nameSchema,
  readText,
  RulesArchive,
} from 'rate-limiter-rules/internal';
import type { Work } from '../keys/connection';
import { addStoreFlags, chosenStore } from '../keys/store-flags';
import type { Io } from '../terminal';
import { diff, history, type Place, push, rollback, show, type Signature } from './actions';

const EXAMPLES = {
  push: 'push limits.yaml --name api --note "Raise the trial plan"',
  diff: 'diff limits.yaml --name api',
  show: 'show 3 --name api',
  history: 'history --name api --redis redis://localhost:6379',
  rollback: 'rollback 3 --name api',
};

function help(examples: string[]): string {
  return `
Examples:
${examples.map((example) => `  $ rate-limiter rules ${example}`).join('\n')}

An app follows them with storedRules({ store, name }).`;
}

function nameText(text: string): string {
  const { error } = parseWithMessages(nameSchema, text);
  if (error !== undefined) throw new InvalidArgumentError(`It ${error.issues[0]!.message}.`);
  return text;
}

function textUpTo(length: number): (text: string) => string {
  return (text) => {
    if (text.length > length) throw new InvalidArgumentError(`It must have at most ${length} characters.`);
    return text;
  };
}

function versionNumber(text: string): number {
  if (!/^v?\d{1,15}$/i.test(text))
    throw new InvalidArgumentError('It must be a number that "history" lists.');
  return Number(text.replace(/^v/i, ''));
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return 'unknown';
  }
}

function signatureOf({ author, note }: Partial<Signature>): Signature {
  return { author: author || loginName(), note };
}

function storableText(file: string): string {
  const text = readText(file);
  checkStorable(file, text);
  return text;
}

function subcommand(parent: Command, name: keyof typeof EXAMPLES, description: string): Command {
  const command = parent
    .command(name)
    .description(description)
    .option('--name <name>', 'the name that the app gives to storedRules', nameText, DEFAULT_NAME);
  return addStoreFlags(command).addHelpText('after', help([EXAMPLES[name]]));
}

function withSignature(command: Command): Command {
  return command
    .option('--note <text>', 'why, for the history', textUpTo(LONGEST_NOTE))
    .option('--author <name>', 'who (default: your login name)', textUpTo(LONGEST_AUTHOR));
}

function withArchive(command: Command, work: (place: Place) => Promise<void>): Promise<void> {
  const { name } = command.opts<{ name: string }>();
  const open: Work = (connection) =>
    work({
      archive: new RulesArchive(connection.admin.documents, name),
      where: `${connection.name} ${connection.scope}`,
    });
  // An app cannot start before the first push, so it has not made its table.
  return chosenStore(command)(Object.assign(open, { createsStore: command.name() === 'push' }));
}

export function rulesCommand(io: Io): Command {
  const rules = new Command('rules')
    .description('keep versions of a rules file in the store, for every process to follow')
    .addHelpText('after', help(Object.values(EXAMPLES)));
  withSignature(subcommand(rules, 'push', 'check a file, and put it in force as the next version'))
    .argument('<file>', 'a YAML or JSON rules file')
    .action((file: string, flags: Partial<Signature>, command: Command) => {
      const text = storableText(file);
      return withArchive(command, (place) => push(io, place, text, signatureOf(flags)));
    });
  subcommand(rules, 'diff', 'say what a push would change')
    .argument('<file>', 'a YAML or JSON rules file')
    .action((file: string, _flags: unknown, command: Command) => {
      const text = storableText(file);
      return withArchive(command, (place) => diff(io, place, text));
    });
  subcommand(rules, 'show', "print a version's file")
    .argument('[version]', 'default: the newest', versionNumber)
    .action((version: number | undefined, _flags: unknown, command: Command) =>
      withArchive(command, (place) => show(io, place, version)),
    );
  subcommand(rules, 'history', 'list the last 100 versions')
    .option('--json', 'print JSON')
    .action((flags: { json?: true }, command: Command) =>
      withArchive(command, (place) => history(io, place, flags)),
    );
  withSignature(subcommand(rules, 'rollback', 'put an earlier version in force, as a new one'))
    .argument('<version>', 'a number that "history" lists', versionNumber)
    .action((version: number, flags: Partial<Signature>, command: Command) =>
      withArchive(command, (place) => rollback(io, place, version, signatureOf(flags))),
    );
  return rules;
}
