import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import OpenAI from 'openai';
import { memoryStore } from 'rate-limiter-kit';
import { rulesFile } from 'rate-limiter-kit/rules';
import request from 'supertest';
import { createApp as budgetApp } from '../../examples/metering/budget';
import { createApp } from '../../examples/metering/plans';

const FILE = join(__dirname, '../../examples/metering/limits.yaml');

describe.each([
  ['in code', () => undefined],
  ['in a file', () => rulesFile(FILE)],
])('limits by plan and model, %s', (_, rules) => {
  let nowMs: number;
  let stop: () => Promise<unknown>;
  let baseURL: string;
  let responses: Response[];

  beforeEach(async () => {
    [nowMs, responses] = [Date.parse('2025-01-01'), []];
    const { app, limiter } = createApp({ store: memoryStore({ clock: () => nowMs }) }, rules());
    limiter.on('warning', () => {});
    const server = app.listen(0, '127.0.0.1');
    await once(server, 'listening');
    baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    stop = () => (server.close().closeAllConnections(), limiter.close());
  });
  afterEach(() => stop());

  /** The limiter's clock moves on by exactly the wait that a refusal names. */
  async function recordingFetch(url, init) {
    const response = await fetch(url, init);
    responses.push(response);
    nowMs += Number(response.headers.get('retry-after-ms'));
    return response;
  }
  const clientOf = (org: string) => new OpenAI({ baseURL, apiKey: `${org}-key`, fetch: recordingFetch });
  const chat = (org: string, model: string, max_tokens?: number) =>
    clientOf(org).chat.completions.create({ model, max_tokens, messages: [] });

  test("gives OpenAI's client its headers, and shows each model's usage", async () => {
    await chat('acme', 'large', 4000);
    expect(Object.fromEntries(responses[0]!.headers)).toMatchObject({
      'x-ratelimit-limit-requests': '500',
      'x-ratelimit-remaining-requests': '499',
      'x-ratelimit-limit-tokens': '400000',
      'x-ratelimit-remaining-tokens': '396000',
      'x-ratelimit-reset-tokens': expect.stringMatching(/^1m[\d.]+s$/),
    });
    expect(await clientOf('acme').get('/usage')).toMatchObject([
      { rule: 'rpm', unit: 'requests', limit: 500, used: 1 },
      { rule: 'tpm', unit: 'tokens', attrs: { model: 'small' }, limit: 2_000_000, used: 0 },
      { rule: 'tpm', unit: 'tokens', attrs: { model: 'large' }, limit: 400_000, used: 250 },
    ]);
  });

  test('makes the client wait as long as it takes, and no more than once', async () => {
    await chat('globex', 'small');
    nowMs += 59_980;
    await chat('globex', 'small', 10_000);
    expect(responses.map(({ status }) => status)).toEqual([200, 429, 200]);
  });

  test.each([
    ['large', 1],
    ['made-up', 1],
    ['small', 10_001],
    ['small', -1],
  ])('keeps the client from retrying %s with %d tokens, which can never fit', async (model, tokens) => {
    const refusal = { status: 429, message: expect.stringContaining('tokens') };
    await expect(chat('globex', model, tokens)).rejects.toMatchObject(refusal);
    expect(responses).toHaveLength(1);
  });
});

test('a budget in money reserves an estimate, and keeps the price of input and output', async () => {
  const { app, limiter } = budgetApp({ store: memoryStore({ clock: () => Date.parse('2025-01-10') }) });
  limiter.on('warning', () => {});
  const chat = (max_tokens: unknown) =>
    request(app).post('/v1/chat/completions').set('authorization', 'Bearer globex-key').send({ max_tokens });
  await chat(1000).expect(200).expect('x-budget-remaining', '0.989998');
  expect((await chat(99_950).expect(429)).body.detail).toContain('limit of microdollars');
  for (const bad of [-1, 'lots', 1e300]) await chat(bad).expect(429);
  expect(await limiter.usage('globex')).toMatchObject([{ unit: 'microdollars', used: 200 * 2.5 + 50 * 10 }]);
  await limiter.close();
});
