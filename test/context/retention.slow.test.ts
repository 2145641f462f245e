import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PostgresServer } from '../../scripts/postgres-server';
import { ensureProgram } from '../../scripts/programs';
import { RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';

// The child process uses it.
ensureProgram('better-sqlite3');

let server: RedisServer;
let cluster: RedisCluster;
let postgres: PostgresServer;
beforeAll(async () => {
  postgres = await PostgresServer.start();
  server = await RedisServer.start();
  cluster = await RedisCluster.start();
});
afterAll(() => Promise.all([server.stop(), cluster.stop(), postgres.stop()]));

test("nothing of ours keeps a finished request's AsyncLocalStorage context", async () => {
  const flags = ['--expose-gc', '--require', 'tsx/cjs', '--require', './scripts/embed-require.cjs'];
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [
      ...flags,
      join(__dirname, 'retention.ts'),
      `${server.port}`,
      `${cluster.servers[0]!.port}`,
      postgres.url,
    ],
    { cwd: join(__dirname, '../..'), timeout: 50_000 },
  );
  const kept = Object.entries(JSON.parse(stdout)).flatMap(([name, collected]) => (collected ? [] : name));
  // This one is meant to be kept, which shows that the check can fail.
  expect(kept).toEqual(['a timer of the application']);
}, 60_000);
