import { Command, InvalidArgumentError, Option } from 'commander';
import type { Documents } from 'rate-limiter-core';
import {
  DEFAULT_ROWS,
  laggardsOf,
  lagWords,
  type LimiterSnapshot,
  MOST_ROWS,
  NewerFormatError,
  type Period,
  PERIODS,
  readEveryLimiter,
  storedNameOf,
} from 'rate-limiter-monitor/internal';
import { RulesArchive } from 'rate-limiter-rules/internal';
import { Failure } from '../failure';
import type { Connection } from '../keys/connection';
import { addStoreFlags, chosenStore } from '../keys/store-flags';
import { type Io, printable, printableJson } from '../terminal';
import { topJson } from './json';
import { topText } from './text';

interface Flags {
  readonly period: Period;
  readonly rows: number;
  readonly json?: boolean;
}

const HELP = `
Examples:
  $ rate-limiter top --redis redis://localhost:6379
  $ rate-limiter top --period 24h --rows 50 --sqlite limits.db
  $ rate-limiter top --json --postgres postgres://app@localhost/app

The app's processes report these figures if their dashboard has fleet: true.`;

const HOW_TO_REPORT = 'Each process of the app must call dashboard(limiter, { authorize, fleet: true }).';

function rowCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_ROWS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_ROWS}.`);
}

async function withLag(documents: Documents, limiter: LimiterSnapshot): Promise<LimiterSnapshot> {
  const { processes, notes } = limiter.coverage;
  const name = storedNameOf(processes);
  if (name === undefined) return limiter;
  const lines = await new RulesArchive(documents, name).history().then(
    (history) =>
      laggardsOf(processes, name, history).map(
        (laggard) => `Behind version ${history[0]!.version} of the rules: ${lagWords(laggard)}.`,
      ),
    ({ message }: Error) => [`The history of the rules cannot be read. ${message}`],
  );
  return { ...limiter, coverage: { ...limiter.coverage, notes: [...notes, ...lines] } };
}

async function read({ admin }: Connection, { period, rows }: Flags): Promise<LimiterSnapshot[]> {
  try {
    const limiters = await readEveryLimiter(admin.documents, admin.timeoutMs, period, rows);
    return await Promise.all(limiters.map((limiter) => withLag(admin.documents, limiter)));
  } catch (error) {
    throw error instanceof NewerFormatError ? new Failure(error.message) : error;
  }
}

async function top(io: Io, connection: Connection, flags: Flags): Promise<void> {
  const limiters = await read(connection, flags);
  const place = `${connection.name} ${connection.scope}`;
  // Empty lists would read as "nobody is refused".
  if (limiters.length === 0)
    throw new Failure(`No process has reported to ${place} in the last day. ${HOW_TO_REPORT}`);
  io.stdout.write(flags.json ? printableJson(topJson(limiters, flags.period)) : topText(limiters));
  if (limiters.every(({ coverage }) => coverage.processes.length === 0)) {
    const warning = `No process is reporting to ${place} now, so these figures are old. ${HOW_TO_REPORT}`;
    io.stderr.write(`warning: ${printable(warning)}\n`);
  }
}

export function topCommand(io: Io): Command {
  return addStoreFlags(new Command('top'))
    .description('list the heaviest and the refused clients of all the processes that share a store')
    .addOption(new Option('--period <period>', 'how far back').choices(Object.keys(PERIODS)).default('5m'))
    .option('--rows <count>', `the length of each list, up to ${MOST_ROWS}`, rowCount, DEFAULT_ROWS)
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action((flags: Flags, command: Command) =>
      chosenStore(command)((connection) => top(io, connection, flags)),
    );
}
