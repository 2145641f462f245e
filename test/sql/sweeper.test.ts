import { Sweeper } from '../../packages/sql/src/sweeper';
import { until } from '../support/until';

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

  await until(() => steps.length === 4);
  sweeper.stop();
  expect({ steps, errors }).toEqual({ steps: [500, 4500, 2500, 500], errors: [] });
});
