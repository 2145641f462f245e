import type { Admin } from 'rate-limiter-limiter/admin';

/** Warnings that a limiter's dashboard shows for as long as they hold. The service has some of its own. */
export const standingNotes: WeakMap<Admin, () => readonly string[]> = new WeakMap();
