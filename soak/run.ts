// npm run soak. docs/soak.md says what it does and checks.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import ms from 'ms';
import { check } from './check';
import { runPropertyTests } from './properties';
import { readRecord, type StoreName, STORES } from './record';
import { printReport } from './report';
import { soak } from './soak';

interface Flags {
  store: StoreName;
  duration: number;
  seed: number;
  record?: string;
  check?: string;
}

function durationMsOf(text: string): number {
  const durationMs = text === '' ? NaN : ms(text as ms.StringValue);
  if (durationMs >= ms('1m') && durationMs <= ms('1h')) return durationMs;
  throw new InvalidArgumentError('It must be from 1m to 1h, such as 90s or 15m.');
}

function seedOf(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of up to 15 digits.');
}

async function run(flags: Flags): Promise<boolean> {
  const path = flags.check ?? flags.record ?? join(mkdtempSync(join(tmpdir(), 'soak-')), 'record.jsonl');
  if (flags.check === undefined) {
    console.log(
      `Soaking ${flags.store} for ${flags.duration / 1000} s with seed ${flags.seed}. Record: ${path}`,
    );
    await soak(flags.store, flags.seed, flags.duration, path);
  }
  const record = readRecord(path);
  const verdict = check(record);
  printReport(record, verdict);
  // They come last, because their load would disturb the traffic.
  const propertiesHold = flags.check !== undefined || runPropertyTests();
  return verdict.failures.length === 0 && propertiesHold;
}

program
  .name('npm run soak --')
  .addOption(new Option('--store <name>', 'the store that the apps share').choices(STORES).default('redis'))
  .option('--duration <time>', 'how long the traffic lasts, from 1m to 1h', durationMsOf, ms('2m'))
  .option('--seed <number>', 'fixes the traffic, the faults and the rewrites', seedOf, 1)
  .option('--record <file>', 'where to write the record (default: a temporary directory)')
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
