import { createLimiter, memoryStore } from 'rate-limiter-kit';

export async function twoRequests(): Promise<boolean[]> {
  const limiter = createLimiter({ limit: 1, window: '1h', store: memoryStore() });
  return [(await limiter.consume('ann')).allowed, limiter.consumeSync('ann').allowed];
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = () => createLimiter({ limit: true, window: '1h' });
