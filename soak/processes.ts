import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import type { Entry, Write } from './record';

export interface Started {
  child: ChildProcess;
  /** The number that the process sent when it was ready. */
  port: number;
}

/** The process ends when this one does, when `signal` aborts, or when it is killed through `child`. */
export function startProcess(
  file: string,
  args: string[],
  write: Write,
  signal: AbortSignal,
): Promise<Started> {
  const child = fork(join(__dirname, file), args, { execArgv: [...process.execArgv, '--expose-gc'], signal });
  return new Promise((resolve, reject) => {
    child.on('message', (message) =>
      typeof message === 'number' ? resolve({ child, port: message }) : write(message as Entry),
    );
    child.on('error', reject).on('exit', () => {
      if (!child.killed) write({ type: 'exit', atMs: Date.now(), file });
      reject(new Error(`${file} ${args.join(' ')} did not start.`));
    });
  });
}
