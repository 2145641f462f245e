import type { Limiter } from 'rate-limiter-core';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { adminOf } from 'rate-limiter-limiter/admin';
import { exposition, standingNotes } from 'rate-limiter-monitor/internal';
import { passwordCheck } from './access';
import { openApi } from './openapi';
import { jsonAnswer, textAnswer } from './reply';
import type { Routes } from './router';

function dashboardRoutes(limiter: Limiter<never>, password: string | undefined): Routes {
  // With no page of its own, the process still reports to the fleet view of the others, and to `top`.
  const fleet = adminOf(limiter).store.remote;
  if (password === undefined) {
    if (fleet) dashboard(limiter, { authorize: () => false, fleet });
    return {};
  }
  return {
    '/dashboard': { isOpen: true, handle: dashboard(limiter, { authorize: passwordCheck(password), fleet }) },
  };
}

export function operatorRoutes(
  limiter: Limiter<never>,
  password: string | undefined,
  notes: () => readonly string[],
): Routes {
  const admin = adminOf(limiter);
  const scrape = exposition(admin);
  standingNotes.set(admin, notes);
  return {
    // It is 200 in an outage too, because the service goes on deciding, and a restart would lose what it has to write back.
    '/healthz': {
      method: 'GET',
      isOpen: true,
      handle: () => jsonAnswer({ status: limiter.stats().healthy ? 'ok' : 'degraded' }),
    },
    '/metrics': {
      method: 'GET',
      handle: () => textAnswer('text/plain; version=0.0.4; charset=utf-8', scrape()),
    },
    '/openapi.json': { method: 'GET', isOpen: true, handle: () => jsonAnswer(openApi()) },
    ...dashboardRoutes(limiter, password),
  };
}
