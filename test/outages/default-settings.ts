import { respond } from '../stores/timeline';

export const DEFAULTS = { storeTimeout: undefined };
export const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100 };
export const LOGIN = {
  limit: 5,
  window: '1h',
  count: 'failed',
  lockout: '1m',
  resetOnSuccess: true,
  key: 'attr:account',
};

export async function admitted(limiter, count: number, key = 'ann') {
  const decisions = await Promise.all(Array.from({ length: count }, () => limiter.consume(key)));
  return decisions.filter(({ allowed }) => allowed).length;
}

export async function logIn(limiter, status: number) {
  const decision = await limiter.consume('ann');
  if (decision.allowed) await respond(decision, status);
  return decision.allowed;
}
