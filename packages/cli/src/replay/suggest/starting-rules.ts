import type { Policy } from 'rate-limiter-core/kernel';
import { type Fit, heavyAndAdmitted } from './fit';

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

const USUAL = policyOf(WINDOWS);
const WITH_DAY = policyOf({ ...WINDOWS, day: DAY_MS });

/** Three rules by address, and a fourth for a day if that refuses more of a flood that is slow but never stops. */
export async function fitStartingRules(fit: (policy: Policy) => Promise<Fit>): Promise<Fit> {
  const usual = await fit(USUAL);
  const admitted = heavyAndAdmitted(usual);
  if (admitted.length === 0 || usual.spanMs <= WINDOWS.hour) return usual;
  const withDay = await fit(WITH_DAY);
  const helps = admitted.some(
    ({ key }) => withDay.trial.clients.countOf(key) > usual.trial.clients.countOf(key),
  );
  return helps ? withDay : usual;
}
