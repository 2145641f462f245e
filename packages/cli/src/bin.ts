#!/usr/bin/env node
import { run } from './program';

// A reader such as `head` may leave before the output ends. The work goes on, so that no reset is left half done.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: The output cannot be written (${error.message}).\n`);
  process.exit(1);
});
// With nowhere to report it, this must not replace the exit code.
process.stderr.on('error', () => undefined);

void run(process.argv.slice(2), process).then((exitCode) => {
  process.exitCode = exitCode;
});
