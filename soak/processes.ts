import { fork } from 'node:child_process';
import { join } from 'node:path';
import type { Entry, Write } from './record';

/** Resolves with the number that the process sends when it is ready. It ends when this one does, or when `signal` aborts. */
export function startProcess(
  file: string,
  args: string[],
  write: Write,
  signal: AbortSignal,
): Promise<number> {
  const child = fork(join(__dirname, file), args, { execArgv: [...process.execArgv, '--expose-gc'], signal });
  return new Promise((resolve, reject) => {
    child.on('message', (message) =>
      typeof message === 'number' ? resolve(message) : write(message as Entry),
    );
    child.on('error', reject).on('exit', () => {
      if (!signal.aborted) write({ type: 'exit', atMs: Date.now(), file });
      reject(new Error(`${file} ${args.join(' ')} did not start.`));
    });
  });
}
