import { createConnection } from 'mysql2/promise';
import { TcpProxy } from '../../../scripts/tcp-proxy';
import { mariadb, mongodb } from '../../../test/support/databases';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { createTable } from './store-app';

const FILE = ['--rules', scratchFolder()({ rules: [{ limit: 3, window: '1h' }] })];
const COMMANDS = [['show', 'a'], ['reset', 'a'], ['block', 'a', '1h'], ['blocked']];

/** Each `prepare` makes a user who may read, and a place named "users". Its result lists the places, and disconnects. */
describe.each([
  {
    ...mariadb(),
    part: 'table',
    variable: 'MYSQL_PWD',
    async prepare(url: string) {
      const connection = await createConnection({ uri: url, multipleStatements: true, rowsAsArray: true });
      await connection.query(`CREATE TABLE users (id int); CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'hunter2@';
        GRANT SELECT ON rate_limits TO reader@'127.0.0.1'`);
      return async () =>
        ((await connection.query('SHOW TABLES').finally(() => connection.end()))[0] as string[][]).flat();
    },
  },
  {
    ...mongodb(),
    part: 'collection',
    variable: 'MONGODB_PASSWORD',
    async prepare(url: string) {
      const { MongoClient } = await import('mongodb');
      const db = new MongoClient(url).db();
      await db.collection('users').insertOne({});
      await db.command({ createUser: 'reader', pwd: 'hunter2@', roles: ['read'] });
      return async () =>
        (await db.collections().finally(() => db.client.close())).map((each) => each.collectionName);
    },
  },
])('$name', ({ kind, part, variable, shared, connect, prepare }) => {
  let server: { url: string; port: number };
  let places: () => Promise<string[]>;
  beforeAll(async () => {
    server = await shared();
    const client = connect(server.url);
    await createTable(client.store()).finally(() => client.close());
    places = await prepare(server.url);
  }, 120_000);
  afterEach(() => jest.restoreAllMocks());
  const as = (access: string) => server.url.replace(/\/\/(root@)?/, `//${access}@`);
  const keys = (url: string, ...args: string[]) => rateLimiter(['keys', ...args, ...FILE, `--${kind}`, url]);

  test(`creates no ${part}, and leaves one of other data alone`, async () => {
    for (const args of COMMANDS) {
      expectFailure(await keys(server.url, ...args, `--${part}`, 'typo'), `no ${part} "typo"`);
      expectFailure(await keys(server.url, ...args, `--${part}`, 'users'), 'something other');
    }
    expect((await places()).sort()).toEqual(['rate_limits', 'users']);
  });

  test("refuses a bad name, a bad URL and another store's flag", async () => {
    expectFailure(await keys(server.url, 'blocked', `--${part}`, '$'), `--${part} must be a name`, 2);
    const other = part === 'table' ? '--collection' : '--table';
    expectFailure(
      await keys(server.url, 'blocked', other, 'a'),
      `no effect with --${kind}. Use --${part}`,
      2,
    );
    const bare = ['/', '?', '#'].map((mark) => as(`127.0.0.1:${server.port}${mark}hunter2`));
    for (const url of ['', ...bare, server.url.replace(kind, 'http'), server.url.replace(/\/test\d+/, '')])
      expectFailure(await keys(url, 'blocked'), 'must look like .*HOST.*Percent-encode', 2);
  });

  test('takes the password from the URL or the environment, and never prints it', async () => {
    expect((await keys(as('reader:hunter2%40'), 'show', 'a')).stdout).toContain('admitted');
    jest.replaceProperty(process, 'env', { ...process.env, [variable]: 'hunter2@' });
    expect((await keys(as('reader'), 'show', 'a')).stdout).toContain('admitted');
    expectFailure(await keys(as('reader:hunter2'), 'blocked'), '(Access denied|Authentication failed)');
    expectFailure(await keys(as('reader:hunter2%'), 'blocked'), 'Cannot use');
  });

  test('a server that does not answer is an error', async () => {
    const proxy = await TcpProxy.start(server.port);
    const { port } = proxy;
    proxy.dropReplies = true;
    const result = await keys(server.url.replace(`:${server.port}`, `:${port}`), 'blocked');
    await proxy.stop();
    expectFailure(result, `Cannot use .* at 127.0.0.1:${port}/test.*(TIMEDOUT|timed out)`);
  });
});
