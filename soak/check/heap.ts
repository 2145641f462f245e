import type { AppName, SoakRecord } from '../record';
import type { Fail } from './failure';

/** Compiled code and caches that are still filling account for less. */
const STEP_BYTES = 500_000;
/** The fleet view's history takes on about 1.5 MB in its first five minutes, which may reach into the third quarter. */
const SHORT_RUN = { belowMs: 600_000, stepBytes: 1_000_000 };
const LEAST_SAMPLES = 12;

/** Answers the lowest heap in each quarter of the run. The first is warm-up; a leak rises through the other three. */
export function checkHeap(record: SoakRecord, app: AppName, fail: Fail): number[] {
  const samples = record.heap.filter((sample) => sample.app === app).map(({ bytes }) => bytes);
  if (samples.length < LEAST_SAMPLES) {
    fail('unproven', `${app} has only ${samples.length} heap samples.`);
    return [];
  }
  const levels = [0, 1, 2, 3].map((quarter) =>
    Math.min(...samples.slice((quarter * samples.length) / 4, ((quarter + 1) * samples.length) / 4)),
  );
  const [, second, third, fourth] = levels as [number, number, number, number];
  const isShort = record.end.some(({ durationMs }) => durationMs < SHORT_RUN.belowMs);
  const stepBytes = isShort ? SHORT_RUN.stepBytes : STEP_BYTES;
  if (third - second > stepBytes && fourth - third > stepBytes)
    fail('heap-growth', `${app}: ${second}, then ${third}, then ${fourth} bytes.`);
  return levels;
}
