import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { storedRules } from 'rate-limiter-kit/rules';
import { adminOf } from 'rate-limiter-limiter/admin';
import { RulesArchive } from 'rate-limiter-rules/internal';

test('follows a push', async () => {
  const store: any = memoryStore();
  const archive = new RulesArchive(store.documents, 'api');
  await archive.push('rules: [{ limit: 1, window: 1m }]', { author: 'ops' });
  const limiter = createLimiter({ store, rules: await storedRules({ store, name: 'api' }) });
  await archive.push('rules: [{ limit: 2, window: 1m }]', { author: 'ops', note: 'More' });
  expect(await new Promise((resolve) => limiter.on('rules', resolve))).toEqual({ source: 'api', version: 2 });
  expect(adminOf(limiter).rulesVersion()).toEqual({ name: 'api', version: 2 });
  expect(await adminOf(limiter).rulesHistory()).toMatchObject([{ note: 'More' }, { note: null }]);
  await limiter.close();
});
