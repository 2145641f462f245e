// Requests and tokens by plan and model, with OpenAI's headers and a usage endpoint.
// Try: curl -i localhost:3000/v1/chat/completions -H 'authorization: Bearer acme-key' --json '{"model":"small"}'
// In a clone of this repository: npm run example examples/metering/plans.ts
import express, { type Request } from 'express';
import type { Rule } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/express';
import type { rulesFile } from 'rate-limiter-kit/rules';
import { type Example, serve, type Storage } from '../policies/serve';
import { complete, customerOf } from './model';

const RULES: Rule<Request>[] = [
  { name: 'rpm', key: 'attr:org', limit: { by: 'plan', values: { free: 3, pro: 500 } }, window: '1m' },
  {
    name: 'tpm',
    match: { method: 'POST', path: '/v1/chat/*' },
    key: ['attr:org', 'attr:model'],
    window: '1m',
    unit: 'tokens',
    cost: 'attr:maxTokens',
    limit: {
      by: ['plan', 'model'],
      values: { free: { small: 10_000, large: 0 }, pro: { small: 2_000_000, large: 400_000 } },
      // The client names the model, and each new name would get a budget of its own.
      default: 0,
    },
  },
];

/** `rules` may also be `rulesFile('limits.yaml')`. */
export function createApp(
  storage: Storage,
  rules: Rule<Request>[] | ReturnType<typeof rulesFile> = RULES,
): Example {
  const limit = rateLimit({
    ...storage,
    rules,
    headers: 'openai',
    attrs: (req) => ({ ...customerOf(req), model: req.body?.model, maxTokens: req.body?.max_tokens ?? 1000 }),
  });

  const app = express();
  app.use((req, res, next) => (customerOf(req) ? next() : res.sendStatus(401)));
  app.get('/v1/usage', async (req, res) => res.json(await limit.limiter.usage(req)));
  app.post('/v1/chat/completions', express.json(), limit, async (req, res) => {
    const completion = await complete();
    await req.rateLimit!.settle({ tpm: completion.usage.total_tokens });
    res.json(completion);
  });
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
