// A monthly budget in money, with separate prices for input and output.
// Try: curl -i localhost:3000/v1/chat/completions -H 'authorization: Bearer acme-key' --json '{"model":"small"}'
// In a clone of this repository: npm run example examples/metering/budget.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from '../policies/serve';
import { complete, customerOf } from './model';

/** Dollars for a million tokens, which is microdollars for one. */
const PRICE = { input: 2.5, output: 10 };
const DOLLAR = 1_000_000;

function priceOf(inputTokens: number, outputTokens: number): number {
  return Math.ceil(inputTokens * PRICE.input + outputTokens * PRICE.output);
}

export function createApp(storage: Storage): Example {
  const limit = rateLimit({
    ...storage,
    attrs: (req) => {
      const { messages = [], max_tokens: maxTokens = 1000 } = req.body ?? {};
      // A negative number must not pay for the input. Without an estimate, the rule refuses the request.
      const estimate =
        Number.isInteger(maxTokens) && maxTokens > 0
          ? priceOf(JSON.stringify(messages).length / 4, maxTokens)
          : undefined;
      return { ...customerOf(req), estimate };
    },
    name: 'budget',
    key: 'attr:org',
    algorithm: 'calendar-window',
    window: 'month',
    unit: 'microdollars',
    limit: { by: 'plan', values: { free: DOLLAR, pro: 500 * DOLLAR } },
    cost: 'attr:estimate',
    headers: ({ remaining }) => ({ 'x-budget-remaining': (remaining / DOLLAR).toFixed(6) }),
  });

  const app = express();
  app.use((req, res, next) => (customerOf(req) ? next() : res.sendStatus(401)));
  app.post('/v1/chat/completions', express.json(), limit, async (req, res) => {
    const completion = await complete();
    await req.rateLimit!.settle(priceOf(completion.usage.prompt_tokens, completion.usage.completion_tokens));
    res.json(completion);
  });
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
