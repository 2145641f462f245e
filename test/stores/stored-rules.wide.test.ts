import type { StoreContract } from 'rate-limiter-core';
import type { RulesFeed } from 'rate-limiter-core/kernel';
import { createLimiter, type Store } from 'rate-limiter-kit';
import { multiRegionStore } from 'rate-limiter-kit/redis';
import { storedRules } from 'rate-limiter-kit/rules';
import { RulesArchive } from 'rate-limiter-rules/internal';
import { useRedis } from '../support/store-kinds';
import { remoteStores } from '../support/stores';

const limitOf = (limit: number) => `rules: [{ limit: ${limit}, window: 1h }]\n`;

test.each(remoteStores)(
  '$name keeps each of several pushes at once, and the largest file',
  async ({ create }) => {
    const store = create(Date.now) as StoreContract;
    const archive = new RulesArchive(store.documents, 'é {api}');
    const texts = [1, 2, 3].map(limitOf);
    const pushed = await Promise.all(texts.map((text) => archive.push(text, { author: 'ops' })));
    const history = await archive.history();
    expect(history.map(({ version }) => version)).toEqual([3, 2, 1]);
    expect(await Promise.all(pushed.map(({ version }) => archive.textOf(history[3 - version]!)))).toEqual(
      texts,
    );

    await archive.push(`${limitOf(9)}#`.padEnd(256 * 1024, '"'), { author: 'ops' });
    const feed = (await storedRules({ store, name: 'é {api}' })) as RulesFeed;
    expect(feed.current()).toMatchObject({ version: 4, rules: [{ limit: 9 }] });
  },
);

describe('two regions on Redis', () => {
  const redis = useRedis();

  test('a push to one reaches the other', async () => {
    const [eu, us] = [redis.create(Date.now), redis.create(Date.now)];
    const archive = new RulesArchive((eu as StoreContract).documents, 'default');
    const follow = async (local: Store, remote: Store) => {
      const store = multiRegionStore({ local, remotes: [remote] });
      return createLimiter({ store, rules: await storedRules({ store }) });
    };
    await archive.push(limitOf(1), { author: 'ops' });
    const limiters = [await follow(eu, us), await follow(us, eu)];
    const changes = limiters.map((limiter) => new Promise((resolve) => limiter.on('rules', resolve)));
    await archive.push(limitOf(2), { author: 'ops' });
    expect(await Promise.all(changes)).toMatchObject([{ version: 2 }, { version: 2 }]);
    await Promise.all(limiters.map((limiter) => limiter.close()));
  }, 15_000);
});
