import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_TABLE } from 'rate-limiter-sql/internal';
import { UsageError } from '../failure';
import type { Connect } from './connection';
import { withPostgres } from './postgres';
import { withRedis } from './redis';
import { withSqlite } from './sqlite';

interface StoreFlags {
  readonly redis?: string;
  readonly postgres?: string;
  readonly sqlite?: string;
  readonly prefix: string;
  readonly table: string;
}

function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Name only one store.');
  return value;
}

export function addStoreFlags(command: Command): Command {
  return command
    .addOption(new Option('--redis <url>', 'the server, or any node of a Cluster').env('REDIS_URL'))
    .option('--prefix <text>', "the prefix of the app's redisStore", 'rl:')
    .option('--postgres <url>', "the database of the app's postgresStore", onlyOnce)
    .option('--sqlite <file>', "the file of the app's sqliteStore", onlyOnce)
    .option('--table <name>', "the table of the app's postgresStore or sqliteStore", DEFAULT_TABLE);
}

/** The store that the command line names. REDIS_URL counts only if no flag names one. */
export function chosenStore(command: Command): Connect {
  const { redis, postgres, sqlite, prefix, table } = command.opts<StoreFlags>();
  const isGiven = (flag: string): boolean => command.getOptionValueSource(flag) === 'cli';
  const named = ['redis', 'postgres', 'sqlite'].filter(isGiven).map((flag) => `--${flag}`);
  if (named.length > 1) throw new UsageError(`Name only one store, not ${named.join(' and ')}.`);
  if ((postgres ?? sqlite) !== undefined && isGiven('prefix'))
    throw new UsageError(`--prefix is for Redis, and has no effect with ${named[0]}. Use --table.`);
  if (postgres !== undefined) return (work) => withPostgres(postgres, table, work);
  if (sqlite !== undefined) return (work) => withSqlite(sqlite, table, work);
  if (!redis) {
    throw new UsageError(
      'Say where the store is, with --redis URL (or the variable REDIS_URL), --postgres URL or --sqlite FILE.',
    );
  }
  if (isGiven('table'))
    throw new UsageError('--table is for --postgres and --sqlite, and has no effect on Redis. Use --prefix.');
  return (work) => withRedis(redis, prefix, work);
}
