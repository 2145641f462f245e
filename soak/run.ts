// npm run soak. docs/soak.md says what it does and checks.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import ms from 'ms';
import { ensureProgram } from '../scripts/programs';
import { check } from './check';
import { LEAST_DURATION_MS } from './faults';
import { runPropertyTests } from './properties';
import { readRecord, type StoreName, STORES } from './record';
import { printReport } from './report';
import { runSeeds, traceSeed } from './simulation/command';
import { soak } from './soak';

const SIMULATED_SEEDS = 100_000;

interface Flags {
  store: StoreName | 'all';
  properties: boolean;
  duration: number;
  seed?: number;
  seeds?: number;
  simulation?: boolean;
  record?: string;
  check?: string;
}

function durationMsOf(text: string): number {
  const durationMs = text === '' ? NaN : ms(text as ms.StringValue);
  if (durationMs >= LEAST_DURATION_MS && durationMs <= ms('1h')) return durationMs;
  throw new InvalidArgumentError('It must be from 90s to 1h, such as 2m.');
}

function seedOf(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of up to 15 digits.');
}

function countOf(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1, of up to 9 digits.');
}

function runSimulation({ seed, seeds, simulation }: Flags): Promise<boolean> {
  if (simulation && seed !== undefined && seeds === undefined) return traceSeed(seed);
  return runSeeds(seed ?? 1, seeds ?? SIMULATED_SEEDS);
}

function judge(path: string): boolean {
  const record = readRecord(path);
  const verdict = check(record);
  printReport(record, verdict);
  return verdict.failures.length === 0;
}

async function run(flags: Flags): Promise<boolean> {
  if (flags.check !== undefined) return judge(flags.check);
  if (flags.simulation) return runSimulation(flags);
  const { seed = 1 } = flags;
  const stores = flags.store === 'all' ? STORES : [flags.store];
  const durationMs = Math.round(flags.duration / stores.length);
  if (durationMs < LEAST_DURATION_MS) program.error('error: --store all needs a --duration of at least 6m.');
  if (stores.includes('sqlite')) ensureProgram('better-sqlite3');
  const base = flags.record ?? join(mkdtempSync(join(tmpdir(), 'soak-')), 'record.jsonl');
  let passed = true;
  // Side by side, the runs would stall each other on a small machine.
  for (const store of stores) {
    const path = stores.length === 1 ? base : join(dirname(base), `${store}-${basename(base)}`);
    console.log(`Soaking ${store} for ${durationMs / 1000} s with seed ${seed}. Record: ${path}`);
    await soak(store, seed, durationMs, path);
    passed = judge(path) && passed;
  }
  // They come last, because their load would disturb the traffic.
  if (flags.simulation !== false) passed = (await runSimulation(flags)) && passed;
  return (!flags.properties || runPropertyTests()) && passed;
}

program
  .name('npm run soak --')
  .addOption(
    new Option('--store <name>', 'the store that the apps share, or all by turns')
      .choices([...STORES, 'all'])
      .default('redis'),
  )
  .option('--duration <time>', 'how long the traffic lasts, from 90s to 1h', durationMsOf, ms('2m'))
  .option('--seed <number>', 'fixes the traffic, the faults and the rewrites (default: 1)', seedOf)
  .option('--simulation', 'run only the simulation; with --seed alone, trace that seed')
  .option('--no-simulation', 'leave out the simulation')
  .option('--seeds <number>', `how many seeds to simulate (default: ${SIMULATED_SEEDS})`, countOf)
  .option('--record <file>', 'where to write the record (default: a temporary directory)')
  .option('--no-properties', 'leave out the property tests')
  .option('--check <file>', 'run nothing, and check this record')
  .parse();

run(program.opts<Flags>()).then(
  (passed) => (process.exitCode = passed ? 0 : 1),
  (error: unknown) => {
    console.error(error);
    // The traffic's timers would go on to the end of the duration.
    process.exit(1);
  },
);
