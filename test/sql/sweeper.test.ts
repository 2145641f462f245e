import { sleep } from '../../packages/core/src/platform/platform';
import { Sweeper } from '../../packages/store/src/rows/sweeper';
import { passTimeUntil } from '../support/simulated-platform';
import { connect, limiterOn, newPath, simulate } from './sqlite-rig';

beforeEach(simulate);

test('while it is behind, each step deletes more rows than were written since the last', async () => {
  const writtenInStep = [4000, 2000, 0];
  const steps: number[] = [];
  const errors: Error[] = [];
  const step = async (most: number) => {
    const written = writtenInStep[steps.push(most) - 1];
    if (written) sweeper.noteWrite(written);
    return written === undefined ? 0 : most;
  };
  const sweeper: Sweeper = new Sweeper(step, (error) => errors.push(error));
  sweeper.start();
  sweeper.noteWrite(100_000);

  await passTimeUntil(() => steps.length === 4);
  sweeper.stop();
  expect({ steps, errors }).toEqual({ steps: [500, 4500, 2500, 500], errors: [] });
});

test('a write sets off one step a second later, and an idle process leaves expired rows alone', async () => {
  const database = connect(newPath());
  const { limiter } = limiterOn(database, { window: '5s' });
  const keys = () =>
    database.prepare("SELECT key FROM rate_limits WHERE algorithm <> 'document'").pluck().all();
  await limiter.consume('ann');
  await sleep(60_000);
  await limiter.consume('bob');
  await sleep(999);
  expect(keys()).toHaveLength(2);
  await sleep(2);
  expect(keys()).toEqual(['"bob"']);
});
