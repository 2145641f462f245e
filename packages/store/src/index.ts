export type { CallBatch, NotRun } from './backend';
export { ContentionError, noAnswers } from './contention';
export { Deadline, TimeoutError } from './deadline';
export { type NodeContext, RemoteNode } from './node';
export { Failover } from './outage/failover';
export { type Recall, receiptsOf, sharedQuestion } from './recall';
export { ServerClock } from './server-clock';
export { RemoteStore } from './store';
export { WaitClock } from './wait-clock';
