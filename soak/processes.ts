import { fork } from 'node:child_process';
import { join } from 'node:path';
import type { AppName, Entry, Write } from './record';

/** Resolves with the app's port. The app ends when this process does, or when `signal` aborts. */
export function startApp(
  app: AppName,
  sentinelPort: number,
  rulesPath: string,
  write: Write,
  signal: AbortSignal,
): Promise<number> {
  const child = fork(join(__dirname, 'app.ts'), [app, String(sentinelPort), rulesPath], {
    execArgv: [...process.execArgv, '--expose-gc'],
    signal,
  });
  return new Promise((resolve, reject) => {
    child.on('message', (message) =>
      typeof message === 'number' ? resolve(message) : write(message as Entry),
    );
    child.on('error', reject).on('exit', () => reject(new Error(`The ${app} app did not start.`)));
  });
}
