import { forbidden, notFound, permanentRedirect, redirect, unauthorized } from 'next/navigation';
import { rateLimit } from 'rate-limiter-kit/fetch';

const ENDS: Record<string, (url: string) => never> = {
  forbidden,
  notFound,
  permanentRedirect,
  redirect,
  unauthorized,
};

let counted: number | undefined;
const limit = rateLimit({
  key: 'global',
  limit: 100,
  window: '1h',
  count: (status) => Boolean((counted = status)),
});

export const POST = limit(async (_request, { params }: RouteContext<'/ends/[how]'>) =>
  ENDS[(await params).how]('/home;404;'),
);

/** The status that `count` saw last. */
export const GET = () => Response.json(counted);
