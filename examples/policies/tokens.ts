// A budget of model tokens, which cuts a stream off when it is spent.
// Try: curl -i -X POST -H 'x-api-key: ann' localhost:3000/chat
// In your app, beside a copy of serve.ts: npx tsx tokens.ts
// In a clone of this repository: npm run example examples/policies/tokens.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

type Model = () => AsyncIterable<{ text: string; tokens: number }>;

async function* cannedModel(): ReturnType<Model> {
  for (const text of ['Hello', ', ', 'world\n']) yield { text, tokens: 100 };
}

export function createApp(storage: Storage, model: Model = cannedModel): Example {
  const limit = rateLimit({
    ...storage,
    rules: [
      {
        name: 'tokens',
        key: 'header:x-api-key',
        algorithm: 'token-bucket',
        limit: 6000,
        window: '1m',
        cost: 1000,
      },
      { name: 'streams', key: 'header:x-api-key', algorithm: 'concurrency', limit: 3, window: '30s' },
    ],
  });

  const app = express();
  app.post('/chat', limit, async (req, res) => {
    let total = 0;
    try {
      for await (const { text, tokens } of model()) {
        total += tokens;
        if (res.destroyed) break;
        res.write(text);
        if ((await req.rateLimit!.settle(total, { partial: true })).exceeded) break;
      }
    } finally {
      await req.rateLimit!.settle(total);
    }
    res.end();
  });
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
