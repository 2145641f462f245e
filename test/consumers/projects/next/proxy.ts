import { type NextRequest, NextResponse } from 'next/server';
import { rateLimit } from 'rate-limiter-kit/fetch';
import { matchedRules } from './lib/by-path';

const behindProxy = { ipHeader: 'x-real-ip', trustProxy: 1 };
const goOn = (_request: NextRequest) => NextResponse.next();
const isPrefetch = (request: Request) => request.headers.has('next-router-prefetch');

const handlers: Record<string, (request: NextRequest) => Promise<Response>> = {
  '/guarded': rateLimit({ limit: 1, window: '1h', ...behindProxy })(goOn),
  '/unseen': rateLimit({ limit: 1, window: '1h', count: 'failed', ...behindProxy })(goOn),
  '/based': async (request) => (request.headers.has('x-stop-at-proxy') ? matchedRules : goOn)(request),
  '/page': rateLimit({
    rules: [
      { name: 'pages', limit: 1, window: '1h', match: (request) => !isPrefetch(request) },
      { name: 'prefetches', limit: 3, window: '1h', match: isPrefetch },
    ],
    ...behindProxy,
  })(goOn),
};

export const proxy = (request: NextRequest) => handlers[request.nextUrl.pathname](request);

export const config = { matcher: ['/guarded', '/unseen', '/based', '/page'] };
