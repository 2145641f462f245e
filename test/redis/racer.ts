// One of the processes of processes.test.ts.
import { Redis } from 'ioredis';
import { createLimiter, type Rule } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';

export interface Race {
  rule: Rule;
  prefix: string;
  requests: number;
  skewMs: number;
}

export interface Tally {
  admitted: number;
  degraded: number;
}

const client = new Redis(Number(process.argv[2]), '127.0.0.1');
const trueNow = Date.now;

async function run({ rule, prefix, requests, skewMs }: Race): Promise<Tally> {
  Date.now = () => trueNow() + skewMs;
  const limiter = createLimiter({
    rules: [rule],
    store: redisStore({ client, prefix }),
    storeTimeout: '10s',
  });
  const decisions = await Promise.all(Array.from({ length: requests }, () => limiter.consume('ann')));
  // The limiter stays open, so that its concurrency places stay taken.
  return {
    admitted: decisions.filter(({ allowed }) => allowed).length,
    degraded: decisions.filter(({ degraded }) => degraded).length,
  };
}

process.on('message', (race: Race) => void run(race).then((tally) => process.send!(tally)));
process.on('disconnect', () => process.exit());
client.once('ready', () => process.send!('ready'));
