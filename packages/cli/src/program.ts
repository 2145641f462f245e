import { Command, CommanderError } from 'commander';
import { RateLimiterError } from 'rate-limiter-core';
import { version } from '../../../package.json';
import { Failure, type Io, printable } from './terminal';

function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** Commander passes these settings on only to the commands that it makes itself. */
function attach(command: Command, io: Io): Command {
  for (const child of command.commands) attach(child, io);
  return command.exitOverride().configureOutput({
    writeOut: (text) => io.stdout.write(text),
    writeErr: (text) => io.stderr.write(printableLines(text)),
  });
}

function program(): Command {
  return new Command('rate-limiter').version(version);
}

/** Runs the command with the arguments after its name, and answers the exit code. Rejects only for a bug. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  try {
    await attach(program(), io).parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Failure || error instanceof RateLimiterError)) throw error;
    io.stderr.write(`error: ${printableLines(error.message)}\n`);
    return error instanceof Failure ? error.exitCode : 1;
  }
}
