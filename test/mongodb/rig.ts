import type { Db, MongoClientOptions } from 'mongodb';
import { createLimiter } from 'rate-limiter-kit';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { MongoServer } from '../../scripts/mongo-server';

/** One server for the file. Each test gets a new database, and what it opened is closed after it. */
export function useMongo(options?: { standalone: boolean }) {
  let [databases, opened] = [0, [] as { close(): Promise<unknown> }[]];
  const rig = {
    server: undefined as unknown as MongoServer,
    /** On a new client. */
    connect(clientOptions?: MongoClientOptions): Db {
      const client = rig.server.client(clientOptions);
      opened.push(client);
      return client.db(`test_${databases}`);
    },
    limiter(db: Db, rule: object = {}, { clock }: { clock?: () => number } = {}) {
      const rules = [{ name: 'api', limit: 5, window: '1h', algorithm: 'sliding-log', ...rule }];
      const limiter = createLimiter({
        store: mongoStore({ db, clock }),
        storeTimeout: '20s',
        rules,
      } as never);
      // A test of an outage may end before the usage is written back.
      limiter.on('warning', () => {});
      opened.push(limiter);
      return limiter;
    },
    /** Makes the next `times` of these commands fail. */
    async fail(times: number | 'alwaysOn' | 'off', data: object = {}) {
      const mode = typeof times === 'number' ? { times } : times;
      await rig.connect().admin().command({ configureFailPoint: 'failCommand', mode, data });
    },
  };
  beforeAll(async () => void (rig.server = await MongoServer.start([], options)), 120_000);
  afterAll(() => rig.server.stop());
  afterEach(async () => {
    await rig.fail('off');
    for (const each of opened.reverse()) await each.close();
    [databases, opened] = [databases + 1, []];
  });
  return rig;
}
