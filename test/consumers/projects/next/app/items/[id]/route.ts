import type { NextRequest } from 'next/server';
import { rateLimit } from 'rate-limiter-kit/fetch';

const limit = rateLimit({ limit: 2, window: '1h', ipHeader: 'x-real-ip', trustProxy: 1 });

export const GET = limit(async (request: NextRequest, { params }: RouteContext<'/items/[id]'>) =>
  Response.json({ id: (await params).id, remaining: limit.decision(request)?.remaining }),
);
