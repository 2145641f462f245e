export { failover, type FailsOver } from './outage/failover';
export {
  type AmendCall,
  Batch,
  type BatchReply,
  type CallFailure,
  DecideCall,
  type FindReply,
  type StoreCall,
} from './remote/batch';
export { TimeoutError } from './remote/errors';
export { groupBy } from './remote/group-by';
export { type Flight, isOpen, type NodeContext, RemoteNode } from './remote/node';
export { RemoteStore } from './remote/store';
export { blocksUnder, isAlgorithm, type Pages, type StoredBlock, type StoredKey } from './remote/stored-keys';
export type { StoreBackend, StoreRow } from './rows/backend';
export { storeOver } from './rows/define-store';
export { RowDocuments } from './rows/documents';
export {
  asConflict,
  type Call,
  type CallExtras,
  type Change,
  ConflictError,
  type DeleteOptions,
  type ExtendedBackend,
  type ListOptions,
  type LockWait,
  type TransactExtras,
  type TransactOptions,
} from './rows/extended-backend';
export { PROBE_ROW } from './rows/round';
export { ROW_FORMAT, rowIdOf, rowNameOf, RowStorage } from './rows/row-storage';
export { PROBE_ID, type Row, type RowName, type RowValues } from './rows/row';
export { Deadline } from './time/deadline';
export { isEpochMs } from './time/epoch-ms';
export { StoreClock } from './time/store-clock';
export { WaitClock } from './time/wait-clock';
