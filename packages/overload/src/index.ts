export { claimOf } from './claims';
export { OverloadController, type OverloadStats } from './controller';
export { OverloadGuard } from './guard';
export { overloadSchema } from './options';
