export type { AttrsFunction } from './attrs';
export { type Service, type ServiceOptions, startService } from './service';
export { throttled } from './log';
