// A login guard. Try: curl -i -d 'account=ann&password=guess' localhost:3000/login
// In your app, beside a copy of serve.ts: npx tsx login.ts
// In a clone of this repository: npm run example examples/policies/login.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

type Verify = (account: string, password: unknown) => Promise<boolean>;

const demoVerify: Verify = async (account, password) => account === 'ann' && password === 'correct horse';

/** Spelled as the user table spells it, so that "Ann" and "ann" share their tries. */
function accountOf({ body }: express.Request): string {
  const account = (body as { account?: unknown } | undefined)?.account;
  return typeof account === 'string' ? account.trim().toLowerCase() : '';
}

export function createApp(storage: Storage, verify = demoVerify): Example {
  // Where each account last signed in. A real app keeps this in its user table.
  const lastAddress = new Map<string, string | undefined>();

  const limit = rateLimit({
    ...storage,
    attrs: (req) => {
      const account = accountOf(req);
      return { account, familiar: req.ip !== undefined && lastAddress.get(account) === req.ip };
    },
    rules: [
      {
        name: 'account-and-address',
        key: ['attr:account', 'ip'],
        limit: 5,
        window: '1h',
        count: 'failed',
        lockout: ['1m', '15m', '1h'],
        resetOnSuccess: true,
      },
      { name: 'address', key: 'ip', limit: 30, window: '1h', count: 'failed' },
      {
        name: 'account',
        match: (_req, { familiar }): boolean => !familiar,
        key: 'attr:account',
        limit: 20,
        window: '15m',
        count: 'failed',
      },
    ],
  });

  const app = express();
  app.post('/login', express.urlencoded(), limit, async (req, res) => {
    const password = (req.body as { password?: unknown } | undefined)?.password;
    if (!(await verify(accountOf(req), password))) return void res.sendStatus(401);
    lastAddress.set(accountOf(req), req.ip);
    res.sendStatus(200);
  });
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
