// The stores' own suites, run inside workerd on real Durable Objects.
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { startWorker } from '../support/workerd';

const support: Plugin = {
  name: 'support',
  setup: (bundler) =>
    bundler.onResolve({ filter: /support\/(stores|store-kinds|until)$/ }, () => ({
      path: join(__dirname, 'worker/support.ts'),
    })),
};

const source = (suite: string) => `
  import { cases } from './worker/jest';
  import { freezeClock } from './worker/support';
  import { env } from 'cloudflare:workers';
  export { RateLimitObject } from 'rate-limiter-kit/cloudflare';
  export default {
    async fetch() {
      if (env.FREEZES) freezeClock();
      await import('../support/outages');
      await import('../stores/${suite}.wide.test');
      const failures = [];
      for (const { name, run } of cases) await run().catch((error) => failures.push(name + ': ' + error.message));
      return Response.json({ ran: cases.length, failures });
    },
  };`;

test.each([
  ['contract', 'runs freely'],
  ['contract', 'advances only after I/O'],
  ['documents', 'advances only after I/O'],
  ['lockouts', 'advances only after I/O'],
  ['notices', 'advances only after I/O'],
  ['overrides', 'advances only after I/O'],
])(
  'the %s suite passes with a clock that %s',
  async (suite, clock) => {
    const options = {
      durableObjects: { LIMITS: { className: 'RateLimitObject', useSQLite: true } },
      bindings: { FREEZES: clock !== 'runs freely' },
    };
    const worker = await startWorker(source(suite), options, __dirname, [support]);
    try {
      const { ran, failures } = await (await worker.fetch()).json();
      expect(failures).toEqual([]);
      expect(ran).toBeGreaterThan(2);
      expect(worker.log()).not.toMatch(/hung|different request|Uncaught/);
    } finally {
      await worker.stop();
    }
  },
  120_000,
);
