import { rateLimit } from 'rate-limiter-kit/fetch';

const create = () => rateLimit({ limit: 3, window: '1h', ipHeader: 'x-real-ip', trustProxy: 1 });
const shared = globalThis as { commentLimit?: ReturnType<typeof create> };
export const limit = (shared.commentLimit ??= create());
