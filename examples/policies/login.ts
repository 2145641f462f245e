// Five failed logins, then a block. Try: curl -i -d 'account=ann&password=guess' localhost:3000/login
// Run with: npx tsx --require ./scripts/embed-require.cjs examples/policies/login.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

type Verify = (account: string, password: unknown) => Promise<boolean>;

const demoVerify: Verify = async (_account, password) => password === 'correct horse';

/** Spelled as the user table spells it, so that "Ann" and "ann" share their five tries. */
function accountOf({ body }: express.Request): string {
  const account = (body as { account?: unknown } | undefined)?.account;
  return typeof account === 'string' ? account.trim().toLowerCase() : '';
}

export function createApp(storage: Storage, verify = demoVerify): Example {
  const limit = rateLimit({
    ...storage,
    name: 'login',
    key: [accountOf, 'ip'],
    limit: 5,
    window: '15m',
    count: 'failed',
    blockFor: '15m',
  });

  const app = express();
  app.post('/login', express.urlencoded(), limit, async (req, res) => {
    const password = (req.body as { password?: unknown } | undefined)?.password;
    res.sendStatus((await verify(accountOf(req), password)) ? 200 : 401);
  });
  return { app, limiter: limit.limiter };
}

if (require.main === module) serve(createApp);
