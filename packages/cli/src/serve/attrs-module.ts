import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toError } from 'rate-limiter-core';
import type { AttrsFunction } from 'rate-limiter-service';
import { Failure } from '../failure';

interface Module {
  readonly default?: unknown;
}

export async function loadAttrs(file: string): Promise<AttrsFunction> {
  const loaded = (await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new Failure(`--attrs cannot load ${file}: ${toError(error).message}`);
  })) as Module;
  // CommonJS that was compiled from `export default` has it one level down.
  const attrs = (loaded.default as Module | undefined)?.default ?? loaded.default;
  if (typeof attrs === 'function') return attrs as AttrsFunction;
  throw new Failure(`--attrs needs a module whose default export is a function, and ${file} has none.`);
}

/**
 * The module's timers and forgotten promises fail outside any request, and must not stop every app behind the service.
 * Only the place is logged, because the message may quote a client's key.
 */
export function surviveStrayErrors(log: (code: string, message: string) => void): void {
  process.on('uncaughtException', (thrown) => {
    const { name, stack } = toError(thrown);
    log(
      'UNCAUGHT_ERROR',
      `${name ?? 'An error'} ${/^ +(at .*)/m.exec(String(stack))?.[1] ?? 'with no stack'}`,
    );
  });
}
