export { atMost, held, nextTurn, platform, sleep } from './platform';
export type { Cancel, RunInContext } from './types';
