// What the checker grants for delays that a client cannot see.
import type { FaultName } from '../record';

/** By default, a request waits this long for a silent store. */
export const SILENCE_MS = 250;
/** By default, a request waits this long for a store that is connecting or making progress. */
export const WAIT_MS = 3000;
/** Added to either wait, for a machine that is busy. */
export const STALL_MS = 750;
/** After the store is back, for clients with their default back-off to reconnect, and the apps to probe and write back. */
export const RECOVERY_MS = 2500;
/** The same after a replica's promotion, which the apps must first find out about. */
const FAILOVER_MS = 5000;
/** After a strain, for the calls that it held up. */
export const BACKLOG_MS = 1000;
/** How long the store must answer quickly, after slow replies, before an app reports the outage as over. */
export const STEADY_MS = 3000;
/** For a rewritten rules file to be in force everywhere. The manual gives 250 + 750 ms. */
export const RELOAD_MS = 2000;
/** For a changed override to be in force everywhere. The manual gives 2 s. */
export const OVERRIDE_MS = 2000;
/** After a response or a hang-up, for its release or confirmation to reach the store. */
export const SETTLING_MS = 500;
/** Clocks are read in whole milliseconds, and a timer may fire one early. */
export const ROUNDING_MS = 2;

export function recoveryMsOf(outage: FaultName): number {
  return outage === 'failover' ? FAILOVER_MS : RECOVERY_MS;
}
