import { rateLimit } from 'rate-limiter-kit/fetch';

const rule = (name: string, path: string) => ({ name, match: { path }, limit: 100, window: '1h' }) as const;

const limit = rateLimit({
  rules: [rule('with', '/shop/based'), rule('without', '/based'), rule('other', '/shop/other')],
  ipHeader: 'x-real-ip',
  trustProxy: 1,
});

/** Answers with the names of the rules that matched. */
export const matchedRules = limit((request) =>
  Response.json(limit.decision(request)?.results.map(({ rule }) => rule)),
);
