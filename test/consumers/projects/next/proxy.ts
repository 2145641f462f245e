import { type NextRequest, NextResponse } from 'next/server';
import { rateLimit } from 'rate-limiter-kit/fetch';

const limit = rateLimit({ limit: 1, window: '1h', ipHeader: 'x-real-ip', trustProxy: 1 });

export const proxy = limit((_request: NextRequest) => NextResponse.next());

export const config = { matcher: '/guarded' };
