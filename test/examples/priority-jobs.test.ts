import { forBatch, forUser } from '../../examples/priority-jobs';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test("a user's report goes ahead of the batch, unless the user leaves or it would wait too long", async () => {
  const started: string[] = [];
  const failing = (name: string) => () =>
    new Promise((_, reject) => (started.push(name), setTimeout(reject, 15_000, 'failed')));
  const ask = (name: string, { signal } = new AbortController()) =>
    forUser(failing(name), signal).catch((error) => error.code ?? error);

  const batch = ['b1', 'b2', 'b3', 'b4'].map((name) => forBatch(failing(name)).catch(String));
  await jest.advanceTimersByTimeAsync(1000);
  const early = ask('early');
  await jest.advanceTimersByTimeAsync(9000);
  const leaving = new AbortController();
  const users = [early, ask('leaves', leaving), ask('stays')];
  await jest.advanceTimersByTimeAsync(2000);
  leaving.abort('left');
  await jest.advanceTimersByTimeAsync(60_000);

  expect(started).toEqual(['b1', 'b2', 'stays', 'b3', 'b4']);
  expect(await Promise.all(users)).toEqual(['WAIT_TOO_LONG', 'left', 'failed']);
  expect(await Promise.all(batch)).toEqual(Array(4).fill('failed'));
});
