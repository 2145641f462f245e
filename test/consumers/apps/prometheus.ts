import { Registry } from 'prom-client';
import { createLimiter } from 'rate-limiter-kit';
import { prometheus } from 'rate-limiter-kit/prometheus';

export async function twoRequests(): Promise<boolean[]> {
  const limiter = createLimiter({ limit: 1, window: '1h' });
  const registry = new Registry();
  prometheus(limiter, { registry });
  const refusalSeen = async () => {
    await limiter.consume('key');
    return /outcome="refused".* 1$/m.test(await registry.metrics());
  };
  return [await refusalSeen(), await refusalSeen()];
}
