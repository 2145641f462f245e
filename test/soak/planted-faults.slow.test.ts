import { reportOf, simulate } from '../../soak/simulation/simulate';

// Each edit is made while the simulation is bundled, so the product's files stay as they are.
test.each([
  {
    fault: 'a write-back with no marker',
    file: 'packages/store/src/outage/reconcile/write-back.ts',
    from: 'store.decide(this.charges,',
    to: 'store.decide([{ ...this.charges[0], cost: 0 }, this.charges[1]],',
    finding: /^(overcharged|usage-lost)/,
  },
  {
    fault: 'a receipt with no marker',
    file: 'packages/limiter/src/settle-receipt.ts',
    from: '[marker, ',
    to: '[{ ...marker, cost: 0 }, ',
    finding: /^(overcharged|usage-lost|over-admitted)/,
  },
  {
    fault: 'a notice with no marker',
    file: 'packages/notices/src/notices.ts',
    from: "decide([marker], 'attempt'",
    to: "decide([marker], 'peek'",
    finding: /^notice-repeated/,
  },
  {
    fault: 'a notice that counts estimates in flight',
    file: 'packages/notices/src/notices.ts',
    from: 'all.used - reserved.used',
    to: 'all.used',
    finding: /^notice-early/,
  },
  {
    fault: 'a release that is not sent again after an outage',
    file: 'packages/store/src/remote/store.ts',
    from: 'this.pending.keep(failed, failure.error);',
    to: '',
    finding: /^leaked-slot/,
  },
  {
    fault: 'a conflict taken for done',
    file: 'packages/store/src/rows/checked-calls.ts',
    from: "if (result === 'conflict') throw new ConflictError();",
    to: "if (result === 'conflict') return;",
    finding: /^(overcharged|usage-lost|over-admitted|notice-repeated)/,
  },
])(
  'the simulation finds $fault, and repeats it from the seed',
  async ({ finding, ...edit }) => {
    const job = { first: 1, seeds: 200 };
    const found = await simulate(job, edit);
    expect(found.problems).toContainEqual(expect.stringMatching(finding));
    expect(reportOf(job, found)).toContain(`npm run soak -- --simulation --seed ${found.ran}`);

    const again = { first: found.ran, seeds: 1 };
    expect(await simulate(again, edit)).toMatchObject({ problems: found.problems, trace: found.trace });
    expect((await simulate(again)).problems).toEqual([]);
  },
  120_000,
);
