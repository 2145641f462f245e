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
