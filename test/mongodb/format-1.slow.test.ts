// The fixture is what a release of format 1 left in its collection. Users' databases hold such documents while they
// upgrade, so never write it anew: if this test fails, the change needs a new format number.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BSON } from 'mongodb';
import { allowOutage } from '../support/outages';
import { useMongo } from './rig';

const rig = useMongo();
/** At this time, the key "used" took 3 of 5 a minute, and "blocked" was blocked for an hour. */
const START_MS = Date.UTC(2026, 0, 15, 12);

async function open() {
  const db = rig.connect();
  const collection = db.collection('rate_limits');
  await collection.insertMany(
    BSON.EJSON.parse(readFileSync(join(__dirname, 'fixtures/format-1.json'), 'utf8')),
  );
  return { collection, limiter: rig.limiter(db, { window: '1m' }, { clock: () => START_MS + 30_000 }) };
}

test('reads the usage and the blocks of format 1', async () => {
  const { limiter } = await open();
  expect(await limiter.consume('used', { cost: 3 })).toMatchObject({ allowed: false, retryAfterMs: 30_000 });
  expect(await limiter.consume('used')).toMatchObject({ allowed: true, remaining: 1 });
  expect(await limiter.consume('blocked')).toMatchObject({ allowed: false, retryAfterMs: 3_570_000 });
});

test('leaves a document of a later format alone, and says why', async () => {
  allowOutage();
  const { collection, limiter } = await open();
  await collection.updateMany({ data: /used/ }, { $set: { format: 2 } });
  const before = await collection.findOne({ format: 2 });
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => errors.push(message));
  expect(await limiter.consume('used')).toMatchObject({ degraded: true });
  expect(errors[0]).toMatch(/format 2.*Upgrade the package/);
  expect(await collection.findOne({ format: 2 })).toEqual(before);
});
