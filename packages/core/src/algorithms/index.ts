export { ALGORITHM_NAMES, type AlgorithmName, type Calendar, CEILING, UNLIMITED } from './algorithm';
export { longestPeriodMs } from './calendar-window';
export { boundariesAround } from './calendar';
export { CONCURRENCY_HINT_MS } from './concurrency';
export { equivalentCharges, hasEquivalentCharge, type Usage } from './equivalent-charge';
export { gridStart } from './exact';
export { OVERDRAFT_ALGORITHM, traitsOf } from './registry';
export { sliceOf, SLICES_PER_WINDOW } from './sliding-window';
