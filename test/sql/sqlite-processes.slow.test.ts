import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect, limiterOn, newPath } from './sqlite-rig';

let children: ChildProcess[];

beforeAll(async () => {
  const options = {
    cwd: join(__dirname, '../..'),
    execArgv: ['--import', 'tsx', '--require', './scripts/embed-require.cjs'],
  };
  children = [0, 1, 2].map(() => fork(join(__dirname, 'sqlite-process.ts'), options));
  await Promise.all(children.map((child) => once(child, 'message')));
});

afterAll(() => children.forEach((child) => child.kill()));

test('processes that open a new file at once all count in it', async () => {
  for (let round = 0; round < 10; round++) {
    const path = newPath();
    const answers = children.map((child) => once(child, 'message'));
    for (const child of children) child.send({ path });

    const decisions = (await Promise.all(answers)).map(([decision]) => decision);

    expect(decisions.map(({ degraded }) => degraded)).toEqual([false, false, false]);
    expect(decisions.map(({ remaining }) => remaining).sort()).toEqual([7, 8, 9]);
  }
});

test.each([
  { reader: 'a process that starts later', child: 0, running: false },
  { reader: 'a process that is running', child: 1, running: true },
])('after a kill in mid-write, $reader finds the committed counts only', async ({ child, running }) => {
  const path = newPath();
  const database = connect(path);
  const { limiter } = limiterOn(database);
  if (running) await limiter.consume('other');

  children[child].send({ path, dieInWrite: true });
  expect(await once(children[child], 'exit')).toEqual([null, 'SIGKILL']);

  // The process committed two charges for each key, and died in the last row of the third.
  const decisions = await Promise.all(Array.from({ length: 200 }, (_, key) => limiter.consume(`${key}`)));
  expect(decisions.map(({ remaining }) => remaining)).toEqual(Array(200).fill(7));
  expect(database.prepare('PRAGMA integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);
});
