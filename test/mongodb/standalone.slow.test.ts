import { createLimiter } from 'rate-limiter-kit';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { allowOutage } from '../support/outages';
import { useMongo } from './rig';

const rig = useMongo({ standalone: true });

test.each(['consume', 'peek'])('%s on a standalone server says how to make a replica set', async (method) => {
  allowOutage();
  const limiter = rig.limiter(rig.connect());
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => errors.push(message));
  expect(await limiter[method]('a')).toMatchObject({ degraded: true });
  expect(errors[0]).toMatch(/standalone.*--replSet rs0.*rs\.initiate\(\)/);
});

test('a URL that names a replica set which the server is not in gets advice', async () => {
  allowOutage();
  const client = rig.server.client({}, `mongodb://127.0.0.1:${rig.server.port}/test?replicaSet=rs0`);
  const store = mongoStore({ db: client.db() });
  const limiter = createLimiter({ limit: 5, window: '1m', store, storeTimeout: 200 });
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => errors.push(message));
  await limiter.consume('a');
  await limiter.close();
  await client.close();
  expect(errors[0]).toMatch(/rs\.initiate\(\).*replicaSet in the URL/);
});
