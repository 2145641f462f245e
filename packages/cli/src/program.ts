import { Command, CommanderError } from 'commander';
import { RateLimiterError } from 'rate-limiter-core';
import { version } from '../../../package.json';
import { checkCommand } from './check/command';
import { Failure } from './failure';
import { keysCommand } from './keys/command';
import { overridesCommand } from './overrides/command';
import { replayCommand } from './replay/command';
import { serveCommand } from './serve/command';
import { rulesCommand } from './rules/command';
import { type Io, printable } from './terminal';
import { topCommand } from './top/command';

const EXAMPLES = `
Examples:
  $ rate-limiter check limits.yaml
  $ rate-limiter replay access.log --rules limits.yaml --compare
  $ rate-limiter keys blocked --redis redis://localhost:6379
  $ rate-limiter top --redis redis://localhost:6379
  $ rate-limiter help keys

Exit codes: 0 done, 1 failed, 2 wrong usage.`;

/** An error may quote a misplaced argument, such as a store's URL with its password. */
function errorText(text: string): string {
  // The lookahead spares our own advice on how to write a URL.
  return text
    .replace(/(password=)\S+/gi, '$1***')
    .replace(/((?:redis|postgres|mysql|mariadb|mongodb)[\w+]*:\/\/)(?!\[USER:| ).*@/gi, '$1***@')
    .split('\n')
    .map(printable)
    .join('\n');
}

/** Commander passes these settings on only to the commands that it makes itself. */
function attach(command: Command, io: Io): Command {
  for (const child of command.commands) attach(child, io);
  return command
    .exitOverride()
    .showHelpAfterError('Add --help for usage and examples.')
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(errorText(text)),
    });
}

export function program(io: Io): Command {
  return new Command('rate-limiter')
    .description('Check rate limit rules, try them on past traffic, and manage their stored keys.')
    .version(version)
    .addCommand(checkCommand(io))
    .addCommand(rulesCommand(io))
    .addCommand(replayCommand(io))
    .addCommand(keysCommand(io))
    .addCommand(topCommand(io))
    .addCommand(overridesCommand(io))
    .addCommand(serveCommand(io))
    .addHelpText('after', EXAMPLES);
}

/** Runs the command with the arguments after its name, and answers the exit code. Rejects only for a bug. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  try {
    await attach(program(io), io).parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Failure || error instanceof RateLimiterError)) throw error;
    io.stderr.write(`error: ${errorText(error.message)}\n`);
    return error instanceof Failure ? error.exitCode : 1;
  }
}
