import { expectRefusal, statuses } from './answers';
import { copyProject, run, serve, type Server, tool, versioned } from './project';

let dir: string;
beforeAll(async () => {
  const nest = ['common', 'core', 'platform-express', 'platform-fastify'].map((name) => `@nestjs/${name}`);
  dir = await copyProject('nest', versioned(...nest, '@types/node'));
  await run(dir, tool('tsc'));
});

describe.each(['express', 'fastify'])('a NestJS app on %s', (platform) => {
  let server: Server;
  beforeAll(async () => (server = await serve(dir, process.execPath, 'main.js', platform)));
  afterAll(() => server?.stop());
  afterEach(() => expect(server.output.stderr).toBe(''));

  test("refuses by the module's rule", async () => {
    expect(await statuses(2, server.url)).toEqual([200, 200]);
    await expectRefusal(fetch(server.url), 2);
  });

  test("refuses by a handler's own rule", async () => {
    expect(await statuses(1, `${server.url}/login`)).toEqual([200]);
    await expectRefusal(fetch(`${server.url}/login`), 1);
  });

  test('skips a handler, which uses the injected limiter', async () => {
    for (const allowed of [true, true, false])
      expect(await (await fetch(`${server.url}/job`)).json()).toEqual({ allowed });
  });
});
