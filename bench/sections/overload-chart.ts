import { writeFileSync } from 'node:fs';
import { PROTECTIONS } from '../contenders/overload';
import { figure, printHeading, printTable } from '../harness/report';
import { capacityOf } from '../overload/capacity';
import { POOL, steady } from '../overload/cases';
import { drawChart, type Point } from '../overload/chart';
import { printWarnings } from '../overload/diagnostics';
import { RUN_MS } from '../overload/settings';
import { DEADLINE_MS, goodPerSecond, runTrial, type Trial } from '../overload/trial';

const LOADS = [0.5, 0.9, 1.1, 1.25, 1.5, 2, 3, 4];

export async function overloadChart(): Promise<void> {
  const note = `Express, a pool of ${POOL.connections} connections at ${POOL.workMs} ms, ${RUN_MS / 1000} s for each point. A good answer is a 200 within ${DEADLINE_MS} ms.`;
  printHeading('Good answers a second against offered load', note);
  const capacity = await capacityOf(POOL);
  const points: Point[] = [];
  for (const load of LOADS) {
    const scenario = { handler: POOL, capacity, stages: steady(load)(capacity) };
    const trials: Trial[] = [];
    for (const protection of PROTECTIONS) trials.push(await runTrial(scenario, protection));
    for (const trial of trials) printWarnings(`${load}×`, trial);
    points.push({ load, goodPerSecond: trials.map(goodPerSecond) });
  }
  printTable(
    ['Load', ...PROTECTIONS],
    points.map((point) => [`${point.load}×`, ...point.goodPerSecond.map((value) => figure(value))]),
  );
  writeFileSync(new URL('../../docs/overload.svg', import.meta.url), drawChart(points, capacity, note));
  console.log(`\nThe capacity is ${figure(capacity)} requests a second. The chart is in docs/overload.svg.`);
}
