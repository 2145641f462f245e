import type { Parts } from 'rate-limiter-limiter';
import { peek } from './clients/peek';
import { chargeWithoutTerms } from './clients/terms';

/** No client has this key, because a client's own `~` is doubled. */
const PROBE_KEY = '~probe';

/** A limiter learns of an outage only from a call that fails, so an idle one must make a call. */
export async function isStoreHealthy(engine: Parts): Promise<boolean> {
  const [rule] = engine.kernel.activeRules.all;
  const probes = engine.kernel.store.remote && rule !== undefined;
  if (probes && (await peek(engine, chargeWithoutTerms(rule, PROBE_KEY))) === undefined) return false;
  return engine.kernel.stats().healthy;
}
