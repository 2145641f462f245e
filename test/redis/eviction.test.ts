import { Redis } from 'ioredis';
import { until } from '../support/until';
import { adopt, limiterOn, PATIENT, startServer } from './failure-rig';

const EVICTS = ['maxmemory 100mb', 'maxmemory-policy allkeys-lru'];

test.each([
  ['a long rule on a server that may evict warns once', EVICTS, '1h', ['STORE_MAY_EVICT']],
  ['a short rule is quiet', EVICTS, '59m', []],
  ['noeviction is quiet', ['maxmemory 100mb'], '1h', []],
  ['a policy with no maxmemory is quiet', ['maxmemory-policy volatile-lru'], '1h', []],
  ['a user who may not ask is quiet', [...EVICTS, 'user default on nopass ~* +@all -info'], '1h', []],
])('%s', async (_, config, window, expected) => {
  const client = adopt(new Redis((await startServer(config)).port, '127.0.0.1', { enableReadyCheck: false }));
  const { events, admitted } = limiterOn(client, { ...PATIENT, window });
  // Redis answers in order, so the question that the first request sets off is answered before the last request.
  await admitted('a', 3);
  await until(() => events.length >= expected.length);
  expect(events).toEqual(expected);
});
