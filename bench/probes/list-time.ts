import assert from 'node:assert/strict';
import { createLimiter } from 'rate-limiter-kit';
import { CLIENTS, LIMIT, WINDOW_MS } from '../contenders/app';
import { addresses } from '../harness/addresses';
import { cpuTimed } from '../harness/meters';
import { serve } from '../harness/probe';

export interface ListSetup {
  list: 'CIDR ranges' | 'rules by path' | 'rules by attribute';
  length: number;
}

await serve<ListSetup>(({ list, length }) => {
  const rule = { limit: LIMIT, window: WINDOW_MS };
  const indexes = Array.from({ length }, (_, i) => i);
  // Ranges with gaps, so that they cannot merge.
  const deny = indexes.map((i) => `240.${i >> 7}.${(i & 127) * 2}.0/24`);
  const rules = indexes.map((i) => ({
    ...rule,
    name: `rule${i}`,
    match: list === 'rules by path' ? { path: `/api/item${i}/:id` } : { attrs: { tenant: `t${i}` } },
  }));
  const limiter = createLimiter(list === 'CIDR ranges' ? { ...rule, deny } : { rules });
  const requests = addresses(CLIENTS).map((ip, i) => ({
    ip,
    path: `/api/item${i % length}/7`,
    attrs: { tenant: `t${i % length}` },
  }));
  return cpuTimed(CLIENTS, () => {
    for (const request of requests) {
      const { denied, results } = limiter.consumeSync(request);
      assert(denied || results.length === 1);
    }
    return Promise.resolve();
  });
});
