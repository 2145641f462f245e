/**
 * A `*.wide.test.ts` file runs in both commands: on the `usual` cases in `npm test`, and on the `others` in
 * `npm run test:slow`. Any other file gets only the usual ones.
 */
export const matrix = <T>(usual: T, others: T): T => (globalThis.SLOW_SUITE ? others : usual);
