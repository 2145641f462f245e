import { storeTests } from 'rate-limiter-kit/store/tests';
import { MongoBackend } from '../../packages/mongodb/src/backend';
import { useMongo } from './rig';

const rig = useMongo();
const connect = () => new MongoBackend(rig.connect(), 'rate_limits');

for (const { name, run } of storeTests(connect)) test(name, run);

describe('in a collection whose default collation ignores case and spaces', () => {
  const collation = { locale: 'da', strength: 1, alternate: 'shifted', numericOrdering: true };
  beforeEach(() => rig.connect().createCollection('rate_limits', { collation }));
  for (const { name, run } of storeTests(connect)) if (/ids apart|lists|deletes/.test(name)) test(name, run);
});
