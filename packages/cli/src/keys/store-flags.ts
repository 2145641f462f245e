import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_TABLE } from 'rate-limiter-sql/internal';
import { UsageError } from '../failure';
import type { Connect, Work, LastingStore } from './connection';
import { openMongodb, withMongodb } from './mongodb';
import { openMysql, withMysql } from './mysql';
import { openPostgres, withPostgres } from './postgres';
import { openRedis, withRedis } from './redis';
import { openSqlite, withSqlite } from './sqlite';

interface StoreFlag {
  /** The flag that names the app's part of the store. */
  readonly scope: string;
  connect(address: string, scope: string, work: Work): Promise<void>;
  open(address: string, scope: string): Promise<LastingStore>;
}

const STORES: Record<string, StoreFlag> = {
  redis: { scope: 'prefix', connect: withRedis, open: openRedis },
  postgres: { scope: 'table', connect: withPostgres, open: openPostgres },
  mysql: { scope: 'table', connect: withMysql, open: openMysql },
  sqlite: { scope: 'table', connect: withSqlite, open: openSqlite },
  mongodb: { scope: 'collection', connect: withMongodb, open: openMongodb },
};

function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Name only one store.');
  return value;
}

export function addStoreFlags(command: Command): Command {
  return command
    .addOption(new Option('--redis <url>', 'the server, or any node of a Cluster').env('REDIS_URL'))
    .option('--prefix <text>', "the prefix of the app's redisStore", 'rl:')
    .option('--postgres <url>', "the database of the app's postgresStore", onlyOnce)
    .option('--mysql <url>', "the database of the app's mysqlStore", onlyOnce)
    .option('--sqlite <file>', "the file of the app's sqliteStore", onlyOnce)
    .option('--table <name>', "the table of the app's SQL store", DEFAULT_TABLE)
    .option('--mongodb <url>', "the database of the app's mongoStore", onlyOnce)
    .option('--collection <name>', "the collection of the app's mongoStore", DEFAULT_TABLE);
}

/** The store that the command line names. REDIS_URL counts only if no flag names one. */
function choiceOf(command: Command): [store: StoreFlag, address: string, scope: string] {
  const values = command.opts<Record<string, string | undefined>>();
  const isGiven = (flag: string): boolean => command.getOptionValueSource(flag) === 'cli';
  const named = Object.keys(STORES).filter(isGiven);
  if (named.length > 1) throw new UsageError(`Name only one store, not --${named.join(' and --')}.`);
  const [name = 'redis'] = named;
  if (named.length === 0 && !values.redis) {
    throw new UsageError(
      'Say where the store is, with --redis URL (or the variable REDIS_URL), --postgres URL, --mysql URL, --mongodb URL or --sqlite FILE.',
    );
  }
  const { scope } = STORES[name]!;
  const stray = Object.values(STORES).find((other) => other.scope !== scope && isGiven(other.scope));
  if (stray)
    throw new UsageError(
      `--${stray.scope} is for another store, and has no effect with --${name}. Use --${scope}.`,
    );
  return [STORES[name]!, values[name]!, values[scope]!];
}

export function chosenStore(command: Command): Connect {
  const [{ connect }, address, scope] = choiceOf(command);
  return (work) => connect(address, scope, work);
}

export function openChosenStore(command: Command): Promise<LastingStore> {
  const [{ open }, address, scope] = choiceOf(command);
  return open(address, scope);
}
