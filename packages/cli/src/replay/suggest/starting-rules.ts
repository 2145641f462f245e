import type { Policy } from 'rate-limiter-core/kernel';
import { type Fit, fit, type Goal, heavyAndAdmitted } from './fit';
import type { Recording } from './recording';

const WINDOWS = { burst: 10_000, minute: 60_000, hour: 3_600_000 };
const DAY_MS = 86_400_000;

function policyOf(windows: Record<string, number>): Policy {
  return {
    rules: Object.entries(windows).map(([name, window]) => ({
      name,
      algorithm: 'sliding-window',
      limit: 1,
      window,
    })),
  };
}

/** Three rules by address, and a fourth for a day if that refuses more of a flood that is slow but never stops. */
export async function fitStartingRules(recording: Recording, goal: Goal): Promise<Fit> {
  const usual = await fit(policyOf(WINDOWS), recording, goal);
  const admitted = heavyAndAdmitted(usual);
  if (admitted.length === 0 || usual.spanMs <= WINDOWS.hour) return usual;
  const withDay = await fit(policyOf({ ...WINDOWS, day: DAY_MS }), recording, goal);
  const helps = admitted.some(
    ({ key }) => withDay.trial.clients.countOf(key) > usual.trial.clients.countOf(key),
  );
  return helps ? withDay : usual;
}
