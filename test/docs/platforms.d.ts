// The little that snippets use of platforms whose types are not installed here.
declare module 'next/server' {
  export const NextResponse: { next(): Response };
}

declare module 'next/headers' {
  export function headers(): Promise<Headers>;
}

declare module '@/lib/limit' {
  export const limit: ReturnType<typeof import('rate-limiter-kit/fetch').rateLimit>;
}

declare const Bun: { serve(options: { fetch(request: Request, server: object): Promise<Response> }): void };
declare const Deno: { serve(handler: (request: Request, info: object) => Promise<Response>): void };

declare module 'supertest';

declare module 'cloudflare:workers' {
  export const env: { RATE_LIMITS: { idFromName(name: string): unknown; get(id: unknown): unknown } };
}
