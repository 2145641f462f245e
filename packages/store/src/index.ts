export { Failover } from './outage/failover';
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
export {
  type Attempt,
  type Changes,
  type Deletion,
  type Driver,
  type ListedRow,
  type Listing,
  LOCKED,
  type LockWait,
  type Row,
  type RowName,
  type RowValues,
  type Transaction,
  type Tried,
  TRY_AGAIN,
} from './rows/driver';
export { ROW_FORMAT } from './rows/row-storage';
export { RowStore } from './rows/store';
export { Deadline } from './time/deadline';
export { StoreClock } from './time/store-clock';
export { WaitClock } from './time/wait-clock';
