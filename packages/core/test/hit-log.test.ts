import fc from 'fast-check';
import { seed } from '../../../test/support/seed';
import * as log from '../src/algorithms/hit-log';
import * as plain from '../src/algorithms/plain-log';

// Most steps fit the packed form, and a few are at its edges or past them.
const gap = fc.oneof({ weight: 60, arbitrary: fc.nat(2000) }, fc.constantFrom(2 ** 21 - 1, 2 ** 21));
const units = fc.oneof({ weight: 60, arbitrary: fc.integer({ min: 1, max: 31 }) }, fc.constantFrom(31, 32));
const steps = fc.array(fc.record({ gap, units, probe: fc.nat(100) }), {
  minLength: 1,
  maxLength: 200,
  size: 'max',
});

test('a log gives the same answers in its packed form as in its plain one', () => {
  const property = fc.property(steps, fc.constantFrom(0, 3000, 40_000, 1e9), (hits, windowMs) => {
    let [now, ours, theirs] = [1.7e12, undefined as number[] | undefined, undefined as number[] | undefined];
    const answers = [[], []] as unknown[][];
    for (const { gap, units, probe } of hits) {
      now += gap;
      [ours, theirs] = [log.append(ours, now, units), plain.append(theirs, now, units)];
      for (const [i, [form, list]] of (
        [
          [log, ours],
          [plain, theirs],
        ] as const
      ).entries()) {
        answers[i]!.push(form.unitsUpTo(list, now - probe * 100), form.stampReaching(list, probe + 1));
        answers[i]!.push(
          form.dropUpTo(list, now - windowMs),
          form.oldestStamp(list),
          `${form.toNumbers(list)}`,
        );
        if (probe === 0) answers[i]!.push(form.credit(list, now - 3000, now, 2));
      }
    }
    expect(answers[0]).toEqual(answers[1]);
  });
  fc.assert(property, { seed, numRuns: 60 });
});

test('a steady busy key takes half a number for each hit, and does not grow', () => {
  let hits: number[] | undefined;
  for (let second = 0; second < 1000; second++) {
    log.dropUpTo((hits = log.append(hits, second * 1000, 2)), (second - 60) * 1000);
    expect(hits.length).toBeLessThan(40);
  }
});
