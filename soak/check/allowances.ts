// What the checker grants for delays that a client cannot see.

/** After the store is back, for the apps to reconnect and probe it. */
export const RECOVERY_MS = 1500;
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
