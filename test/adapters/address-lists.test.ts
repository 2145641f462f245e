import { oneTarget as target, startApp } from '../support/app';

const from = (...addresses: string[]) => addresses.map((address) => ({ 'x-forwarded-for': address }));

test('an exempt address is never limited, and gets no headers', async () => {
  const app = await startApp(target, {
    limit: 0,
    window: '1h',
    trustProxy: 1,
    exempt: ['10.0.0.0/8', '2001:db8::1'],
  });
  expect(
    await app.statuses(from('10.9.9.9', '::ffff:10.0.0.1', '2001:DB8::1', '2001:db8::2', '11.0.0.1')),
  ).toEqual([200, 200, 200, 429, 429]);
  expect((await app.get(from('10.0.0.1')[0])).headers).not.toHaveProperty('x-ratelimit-limit');
});

test('a denied address gets 403 before anything else is asked', async () => {
  const attrs = jest.fn();
  const lists = { deny: ['10.1.0.0/16'], exempt: ['10.0.0.0/8'] };
  const app = await startApp(target, {
    limit: 1,
    window: '1h',
    trustProxy: 1,
    ...lists,
    attrs,
    skip: () => true,
  });
  const { headers } = await app
    .get(from('10.1.2.3')[0])
    .expect(403)
    .expect('content-type', /problem\+json/);
  expect(headers).not.toHaveProperty('retry-after');
  expect(attrs).not.toHaveBeenCalled();
  expect(app.handled).toEqual([]);
});

test('a forged address gains no exemption', async () => {
  const app = await startApp(target, { limit: 0, window: '1h', trustProxy: 1, exempt: ['10.0.0.0/8'] });
  expect(await app.statuses(from('10.0.0.1, 203.0.113.7'))).toEqual([429]);
});
