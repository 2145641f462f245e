import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { RateLimiterError, type RulesSource, type Store } from 'rate-limiter-core';
import { type RulesFeed, storeSchema } from 'rate-limiter-core/kernel';
import { fields, refuseOnWorkers, show, validate } from 'rate-limiter-core/options';
import { readRulesFile } from './read';
import { DEFAULT_NAME, nameSchema } from './stored/archive';
import { versionOf } from './stored/format';
import { Poller } from './stored/poller';
import { WatchedFile } from './watched-file';

type RulesFileOptions = {
  /** Apply changes to the file without a restart. Default: false. */
  watch?: boolean | undefined;
};

type StoredRulesOptions = {
  /** The store that `rate-limiter rules push` writes to. */
  store: Store;
  /** Its `--name`. Default: `'default'`. */
  name?: string | undefined;
  /** A rules file to start from if the stored rules cannot be loaded. */
  fallback?: string | URL | undefined;
};

const storedSchema = fields({
  store: storeSchema,
  name: z._default(nameSchema, DEFAULT_NAME),
  fallback: z.optional(z.custom<string | URL>(isPath, 'must be the path or the file: URL of a rules file')),
});

const optionsSchema = fields({ watch: z._default(z.boolean('must be true or false'), false) });

function isPath(path: unknown): path is string | URL {
  return typeof path === 'string' ? path !== '' : path instanceof URL && path.protocol === 'file:';
}

/** Absolute, so that a later `process.chdir()` does not lose the file. */
function absolute(path: unknown): string {
  if (isPath(path)) return typeof path === 'string' ? resolve(path) : fileURLToPath(path);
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

/** Rules that `rate-limiter rules push` keeps in a store, for the `rules` option. The limiter follows each new version. */
export async function storedRules(options: StoredRulesOptions): Promise<RulesSource> {
  refuseOnWorkers('storedRules');
  const { store, name, fallback } = validate(storedSchema, options);
  // Before it is needed, so that a bad file does not first show in an outage.
  const fallbackPolicy = fallback === undefined ? undefined : readRulesFile(absolute(fallback));
  const poller = Poller.of(store);
  const replica = await poller.load(name);
  if (replica.fault !== undefined && fallbackPolicy === undefined) throw replica.fault;
  const feed: RulesFeed = {
    path: name,
    current: () => replica.policy ?? fallbackPolicy!,
    watch: (apply, notify) => poller.watch(replica, apply, notify),
    history: async () => (await replica.archive.history()).map(versionOf),
  };
  return feed;
}
