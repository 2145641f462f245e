import { amendResult } from 'rate-limiter-core';
import { type AmendCall, Batch, type CallFailure } from '../../packages/store/src/remote/batch';

test("a settlement whose reply was lost is quoted at its key's time, if the clock has stepped back", async () => {
  const failure = await new Promise<CallFailure>((done) => {
    const call = { amendment: { action: 'force' }, keys: ['ann'], done } as unknown as AmendCall;
    const reply = { nowMs: 1000, results: [amendResult(0, 7, 0, 6000)] };
    new Batch(0, 250).add(call).fail(new Error('Lost.'), undefined, async () => reply);
  });
  expect(await failure.recall!()).toEqual([{ soft: false, chargedAt: 6000 }]);
});
