// A service at three times its capacity, without the `overload` option and with it.
// In your app, with a copy of this directory: npx tsx overload/demo.ts
// In a clone of this repository: npm run demo:overload
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { equalClients, politeAndGreedy, scheduleArrivals } from './load/arrivals';
import { type Load, type Result, sendLoad } from './load/open-loop';
import { countOf, dueBetween, lagWarning, servedShare } from './load/tally';

const CAPACITY = 200;
const CALM_MS = 1000;
const MOST_SECONDS = 60;
const GOOD_PER_BLOCK = 10;
const COLUMNS = ['second', 'sent', 'good', 'refused', 'too late', 'polite served'];

function loadOf(seconds: number): Load {
  const stages = [
    { durationMs: CALM_MS, clients: equalClients(9, 0.45 * CAPACITY, 'polite') },
    { durationMs: seconds * 1000, clients: politeAndGreedy(CAPACITY, 3 * CAPACITY) },
  ];
  return { stages, seed: 1, keepAlive: true, deadlineMs: 500 };
}

function politeServed(results: Result[]): string {
  return `${Math.floor(100 * servedShare(results, 'polite'))}%`;
}

function printSecond(second: number, results: Result[]): void {
  const [good, refused] = [countOf(results, 'good'), countOf(results, 'refused')];
  const cells = [second + 1, results.length, good, refused, results.length - good - refused];
  const line = [...cells, politeServed(results)].map((cell, i) => `${cell}`.padStart(COLUMNS[i]!.length + 2));
  console.log(`${line.join('')}  ${'█'.repeat(Math.round(good / GOOD_PER_BLOCK))}`.trimEnd());
}

/** Prints each second as soon as all of its requests have an outcome. */
async function watch(port: number, load: Load): Promise<Result[]> {
  const secondOf = ({ atMs }: { atMs: number }): number => Math.floor(atMs / 1000);
  const seconds: { sent: number; results: Result[] }[] = [];
  for (const arrival of scheduleArrivals(load.stages, load.seed))
    (seconds[secondOf(arrival)] ??= { sent: 0, results: [] }).sent++;
  let printed = 0;
  console.log(COLUMNS.map((column) => `  ${column}`).join(''));
  await sendLoad(port, load, (result) => {
    seconds[secondOf(result)]!.results.push(result);
    for (let next = seconds[printed]; next && next.results.length === next.sent; next = seconds[printed])
      printSecond(printed++, next.results);
  });
  return seconds.flatMap(({ results }) => results);
}

async function showPhase(title: string, flags: string[], seconds: number): Promise<void> {
  console.log(`\n${title}\n`);
  const service = fork(join(process.argv[1]!, '..', 'app.ts'), flags);
  const exited = once(service, 'exit');
  try {
    const port = await new Promise<number>((resolve, reject) => {
      service.once('message', resolve).once('exit', () => reject(new Error('The service did not start.')));
    });
    const results = dueBetween(await watch(port, loadOf(seconds)), CALM_MS);
    const perSecond = Math.round(countOf(results, 'good') / seconds);
    console.log(
      `\nUnder overload it gave ${perSecond} good answers a second, and served ${politeServed(results)} of the polite clients' requests.`,
    );
    const warning = lagWarning(results);
    if (warning !== undefined) console.log(warning);
  } finally {
    service.kill();
    await exited;
  }
}

async function demonstrate(seconds: number): Promise<void> {
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > MOST_SECONDS)
    throw new Error(
      `The length of each overload must be a whole number of seconds from 1 to ${MOST_SECONDS}.`,
    );
  console.log(`An Express app has a pool of 10 connections at 50 ms a query, so it can serve ${CAPACITY} requests a second.
Nine polite clients use under half of that. After a second, a greedy client raises the load to ${3 * CAPACITY}.
A good answer is a 200 within 500 ms. The app is in examples/overload/app.ts.`);
  await showPhase('Without protection', [], seconds);
  await showPhase('With rateLimit({ overload: true })', ['--protect'], seconds);
}

demonstrate(Number(process.argv[2] ?? 7)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
