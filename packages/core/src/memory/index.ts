export { Blocks } from './blocks';
export { fingerprint } from './fingerprint';
export { memoryStore, MemoryStore } from './store';
