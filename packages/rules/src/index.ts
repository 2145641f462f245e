import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { RateLimiterError, type RulesSource } from 'rate-limiter-core';
import type { RulesFeed } from 'rate-limiter-core/kernel';
import { fields, refuseOnWorkers, show, validate } from 'rate-limiter-core/options';
import { readRulesFile } from './read';
import { WatchedFile } from './watched-file';

type RulesFileOptions = {
  /** Apply changes to the file without a restart. Default: false. */
  watch?: boolean | undefined;
};

const optionsSchema = fields({ watch: z._default(z.boolean('must be true or false'), false) });

/** Absolute, so that a later `process.chdir()` does not lose the file. */
function absolute(path: unknown): string {
  if (typeof path === 'string' && path !== '') return resolve(path);
  if (path instanceof URL && path.protocol === 'file:') return fileURLToPath(path);
  throw new RateLimiterError(
    'INVALID_ARGUMENT',
    `rulesFile() needs a path or a file: URL; got ${show(path)}.`,
  );
}

/** Rules from a YAML or JSON file, for the `rules` option. It reads the file at once, and throws if it is bad. */
export function rulesFile(path: string | URL, options: RulesFileOptions = {}): RulesSource {
  const file = absolute(path);
  if (validate(optionsSchema, options).watch) {
    refuseOnWorkers('watch');
    return new WatchedFile(file);
  }
  const policy = readRulesFile(file);
  const feed: RulesFeed = { path: file, current: () => policy, watch: () => () => undefined };
  return feed;
}
