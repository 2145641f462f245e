import { OURS } from '../contenders/app';
import { type Handler, type Protection, PROTECTIONS, UNPROTECTED } from '../contenders/overload';
import { figure, printHeading, printTable } from '../harness/report';
import { capacityOf } from '../overload/capacity';
import { type Case, MAIN_CASES, OTHER_POOLS } from '../overload/cases';
import { printTrace, printWarnings } from '../overload/diagnostics';
import { CASES, ONLY_OURS, RUN_MS, SEED, TRACE } from '../overload/settings';
import { timeAdded } from '../overload/time-added';
import { DEADLINE_MS, runTrial, type Trial } from '../overload/trial';

const TIME_CASE = 'time';
const MOST_ADDED_US = 3;
/** A pool with quicker queries gets enough requests to keep a core busy. */
const LEAST_IDLE_WORK_MS = 20;

function isAsked(name: string): boolean {
  return CASES?.includes(name) ?? true;
}

function checkNames(): void {
  const names = [...[...MAIN_CASES, ...OTHER_POOLS.flat()].map(({ name }) => name), TIME_CASE];
  const unknown = CASES?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`No case is named ${JSON.stringify(unknown)}. Choose from: ${names.join(', ')}.`);
}

function leavesCpuIdle({ connections, workMs }: Handler): boolean {
  return connections !== undefined && workMs >= LEAST_IDLE_WORK_MS;
}

function verdict(met: boolean): string {
  return met ? 'met' : 'MISSED';
}

/** The cases share a handler. Their runs go side by side unless they would compete for the CPU. */
async function rowsOf(cases: Case[], columns: readonly Protection[]): Promise<string[][]> {
  const runs: { item: Case; trials: Promise<Trial>[] }[] = [];
  for (const item of cases.filter(({ name }) => isAsked(name))) {
    const capacity = item.capacity ?? (await capacityOf(item.handler));
    const scenario = { ...item, capacity, stages: item.stages(capacity) };
    const trials: Promise<Trial>[] = [];
    for (const protection of ONLY_OURS ? ([OURS] as const) : (item.protections ?? PROTECTIONS)) {
      trials.push(runTrial(scenario, protection));
      if (!leavesCpuIdle(item.handler)) await trials.at(-1);
    }
    runs.push({ item, trials });
  }
  return Promise.all(runs.map(async ({ item, trials }) => rowOf(item, await Promise.all(trials), columns)));
}

function rowOf(
  { name, title, targets, capacity }: Case,
  trials: Trial[],
  columns: readonly Protection[],
): string[] {
  for (const trial of trials) {
    printWarnings(name, trial);
    if (TRACE) printTrace(name, trial);
  }
  const cells = columns.map((column) => {
    const trial = trials.find(({ protection }) => protection === column);
    return trial ? targets.map((target) => target.judge(trial).text).join(', ') : '';
  });
  const ours = trials.find(({ protection }) => protection === OURS)!;
  const met = targets.every((target) => target.judge(ours).met);
  const wanted = targets.map(({ text }) => text).join(', ');
  const measured = capacity === undefined ? figure(ours.scenario.capacity) : '';
  return [title, measured, ...cells, `${wanted}: ${verdict(met)}`];
}

async function timeRow(framework: 'Express' | 'Fastify'): Promise<string[]> {
  const { addedUs, sent, waited } = await timeAdded(framework);
  // A figure at or below zero means that noise swamped the measurement, which meets nothing.
  const met = addedUs > 0 && addedUs <= MOST_ADDED_US && waited === 0;
  return [
    `Time added per request with no overload, in ${framework}`,
    ...['', '', ''],
    `${figure(addedUs, 2)} µs, ${figure(waited)} of ${figure(sent)} requests waited`,
    `≤ ${MOST_ADDED_US} µs, and no added wait: ${verdict(met)}`,
  ];
}

function printRows(columns: readonly Protection[], rows: string[][]): void {
  if (rows.length > 0) printTable(['Case', 'Capacity, requests a second', ...columns, 'Target'], rows);
}

export async function overload(): Promise<void> {
  checkNames();
  printHeading(
    'Overload',
    `Express with default options, under open-loop Poisson arrivals (seed ${SEED}) for ${RUN_MS / 1000} s, counted from the first moment of the load. A request is served if it gets a 200 within ${DEADLINE_MS} ms. "Pool" is 10 connections at 50 ms, and "CPU" is 5 ms for each request. "Greedy" is nine polite clients that use 45% of the capacity, and one that sends the rest.`,
  );
  const main: string[][] = [];
  for (const item of MAIN_CASES) main.push(...(await rowsOf([item], PROTECTIONS)));
  if (isAsked(TIME_CASE)) main.push(await timeRow('Express'), await timeRow('Fastify'));
  printRows(PROTECTIONS, main);

  const columns = [UNPROTECTED, OURS] as const;
  const others: string[][] = [];
  for (const cases of OTHER_POOLS) others.push(...(await rowsOf(cases, columns)));
  printRows(columns, others);
}
