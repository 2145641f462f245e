import type { StoreContract } from 'rate-limiter-core';
import Fastify, { type FastifyRequest } from 'fastify';
import { memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { storedRules } from 'rate-limiter-kit/rules';
import { RulesArchive } from 'rate-limiter-rules/internal';
import { Poller } from '../src/stored/poller';

test('a request that is decided before and after its authentication keeps one version', async () => {
  const store = memoryStore() as StoreContract;
  const push = (file: object) =>
    new RulesArchive(store.documents, 'default').push(JSON.stringify(file), { author: 'ops' });
  const perUser = { name: 'user', key: 'attr:user', window: '1m' };
  await push({ rules: [{ ...perUser, limit: 5 }] });
  const app = Fastify();
  await app.register(rateLimit, {
    rules: await storedRules({ store }),
    attrs: (req: FastifyRequest & { user?: string }) => ({ user: req.user }),
  });
  const preHandler = async (req: FastifyRequest & { user?: string }) => {
    await push({ deny: ['127.0.0.1'], rules: [{ ...perUser, limit: 9 }] });
    await Poller.of(store).poll();
    req.user = 'a';
  };
  app.get('/', { preHandler }, async () => 'ok');
  const [first, second] = [await app.inject('/'), await app.inject('/')];
  await app.close();
  expect([first.statusCode, first.headers['x-ratelimit-limit'], second.statusCode]).toEqual([200, '5', 403]);
});
