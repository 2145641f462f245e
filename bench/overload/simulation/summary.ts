import { type Outcome, outcomeOf } from './play';
import { scenarioOf } from './scenario';

export const MOST_HARM = 0.5;
export const LEAST_FAVOURED = 0.98;

/** Each measure's values in rising order, over the scenarios that it applies to. */
export type Summary = Record<keyof Outcome, { seed: number; value: number }[]>;

export function summarise(firstSeed: number, count: number): Summary {
  const summary: Summary = { harm: [], ofCapacity: [], favoured: [], recovery: [] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++)
    for (const [measure, value] of Object.entries(outcomeOf(scenarioOf(seed))))
      summary[measure as keyof Outcome].push({ seed, value });
  for (const values of Object.values(summary)) values.sort((a, b) => a.value - b.value);
  return summary;
}

export function quantile(values: Summary[keyof Outcome], share: number): number {
  return values[Math.min(values.length - 1, Math.floor(share * values.length))]!.value;
}
