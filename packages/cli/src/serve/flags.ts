import { isIPv4 } from 'node:net';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseRange } from 'rate-limiter-core/keys';
import { UsageError } from '../failure';
import { addKeyFlags, type KeyFlags } from '../keys/arguments';
import { addStoreFlags } from '../keys/store-flags';

export interface Flags extends KeyFlags {
  readonly rules?: string;
  readonly storedRules?: string;
  readonly fallback?: string;
  readonly memory?: true;
  readonly host: string;
  readonly port: number;
  readonly trustProxy?: number | string[];
  readonly attrs?: string;
}

const STORE_FLAGS = ['redis', 'postgres', 'mysql', 'sqlite', 'mongodb', 'prefix', 'table', 'collection'];

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

function proxies(text: string): number | string[] {
  if (/^\d{1,2}$/.test(text)) return Number(text);
  const ranges = text.split(',').map((range) => range.trim());
  if (ranges.every((range) => parseRange(range) !== undefined)) return ranges;
  throw new InvalidArgumentError(
    'It must be a number of proxies, or their ranges, as in 10.0.0.0/8,192.0.2.1.',
  );
}

export function addServeFlags(command: Command): Command {
  command
    .option('--rules <file>', 'a rules file, which is watched')
    .addOption(new Option('--stored-rules <name>', 'the rules in the store').conflicts(['rules', 'memory']))
    .addOption(
      new Option('--fallback <file>', 'the rules to start from if the stored ones cannot be read').conflicts(
        'rules',
      ),
    )
    .option('--memory', 'count in this process, with no store');
  addStoreFlags(command)
    .option('--host <address>', 'any but loopback needs RATE_LIMITER_TOKEN', '127.0.0.1')
    .option('--port <number>', '0 takes a free one', port, 8787)
    .option('--trust-proxy <proxies>', 'the number or ranges of proxies before the one that calls', proxies)
    .option('--attrs <module>', 'a file whose default export is an attrs function');
  return addKeyFlags(command);
}

/** REDIS_URL may be set for another program, so only a flag contradicts --memory. */
export function checkFlags(command: Command): Flags {
  const flags = command.opts<Flags & { redis?: string }>();
  if (flags.rules === undefined && flags.storedRules === undefined)
    throw new UsageError('Give the rules, with --rules FILE or --stored-rules NAME.');
  const storeFlag = STORE_FLAGS.find((flag) => command.getOptionValueSource(flag) === 'cli');
  if (flags.memory && storeFlag) throw new UsageError(`--memory cannot stand beside --${storeFlag}.`);
  if (!flags.memory && !storeFlag && !flags.redis)
    throw new UsageError('Say where to count, with --memory or a store, such as --redis URL.');
  return flags;
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** They are no flags, because every user of a machine can read a command line. */
export function secretsFor(host: string): { token?: string; password?: string } {
  // A secret that comes from a file often ends with a newline.
  const token = process.env.RATE_LIMITER_TOKEN?.trim() || undefined;
  if (token === undefined && !isLoopback(host)) {
    throw new UsageError(
      `Anyone who reaches --host ${host} could use up any client's limit. Set the variable RATE_LIMITER_TOKEN to a long random text.`,
    );
  }
  if (token !== undefined && /[^ -~]/.test(token))
    throw new UsageError('RATE_LIMITER_TOKEN goes in a header, so it must be printable ASCII.');
  return { token, password: process.env.RATE_LIMITER_DASHBOARD_PASSWORD?.trim() || undefined };
}
