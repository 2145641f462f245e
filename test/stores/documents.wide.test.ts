import type { StoreContract } from '../../packages/core/src/store';
import { stores } from '../support/stores';
import { until } from '../support/until';

const TIMEOUT_MS = 5000;

describe.each(stores)('documents in $name', ({ create }) => {
  const documentsOf = (clock = Date.now) => (create(clock) as StoreContract).documents;

  test('give back any text that JSON writes, under any name, apart by space', async () => {
    const documents = documentsOf(() => 1234);
    const text = JSON.stringify(['$$ \' " é 😀 \0 \ud800']);
    const names = ['a', '}{:%', 'é😀'];
    const writes = names.map((name) => ({ name, text: text + name }));
    expect(await documents.write('one', writes, TIMEOUT_MS)).toBe(true);
    expect(await documents.read('one', ['missing', ...names], TIMEOUT_MS)).toEqual({
      texts: [undefined, ...writes.map((write) => write.text)],
      nowMs: 1234,
    });
    expect((await documents.read('two', ['a'], TIMEOUT_MS)).texts).toEqual([undefined]);
  });

  test('are written, all or none, only while the expected text is there', async () => {
    const documents = documentsOf();
    const swap = (from: string | undefined, to: string | undefined) => {
      const writes = ['head', 'body'].map((name) => ({ name, text: to }));
      return documents.write('s', writes, TIMEOUT_MS, { name: 'head', text: from });
    };
    const read = async () => (await documents.read('s', ['head', 'body'], TIMEOUT_MS)).texts;
    expect(await swap('1', '2')).toBe(false);
    expect(await Promise.all([swap(undefined, '1'), swap(undefined, '3')])).toEqual([true, false]);
    expect(await read()).toEqual(['1', '1']);
    expect(await swap('1', undefined)).toBe(true);
    expect(await read()).toEqual([undefined, undefined]);
  });

  test('expire only if they were given a life', async () => {
    const documents = documentsOf();
    const writes = [
      { name: 'brief', text: '1', lifeMs: 50 },
      { name: 'lasting', text: '2' },
    ];
    await documents.write('s', writes, TIMEOUT_MS);
    const read = async () => (await documents.read('s', ['brief', 'lasting'], TIMEOUT_MS)).texts;
    await until(async () => (await read())[0] === undefined);
    expect(await read()).toEqual([undefined, '2']);
  });
});
