import type { Rule } from 'rate-limiter-kit';
import { send, synced, world } from './regions-rig';

/** What must hold for a rule of 10, whatever its algorithm. */
export function testOneBudget(rule: Rule) {
  test('regions share one budget, and neither refusals nor echoes are charged', async () => {
    const { regions, remaining, time } = await world([rule]);
    const [a, b, c] = regions;
    await synced(a, () => send(a, 'key', 4));
    await synced(b, () => send(b, 'key', 3));
    expect(await remaining('key')).toEqual([3, 3, 3]);

    const last = await synced(c, () => send(c, 'key', 8));
    expect(last.filter(({ allowed }) => allowed)).toHaveLength(3);
    await synced(c, () => last[0]!.refund());
    expect(await remaining('key')).toEqual([1, 1, 1]);
    time.nowMs += 86_400_000;
    expect(await remaining('key')).toEqual([10, 10, 10]);
  });

  test('usage is held through a partition, and dropped once its window has passed', async () => {
    const { regions, remaining, time } = await world([rule]);
    const [a, , c] = regions;
    c.link.cut();
    await synced(a, () => send(a, 'old', 4), [0]);
    time.nowMs += rule.window === 'day' ? 43_200_000 : 60_000;
    await synced(a, () => send(a, 'new', 2), [0]);
    expect(await remaining('new')).toEqual([8, 8, 10]);

    await synced(a, async () => c.link.heal(), [1]);
    expect(await remaining('new')).toEqual([8, 8, 8]);
    expect((await remaining('old'))[2]).toBe(10);
    expect(a.dropped).toEqual([0, 4]);
  });
}
