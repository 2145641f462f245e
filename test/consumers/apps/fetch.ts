import { rateLimit } from 'rate-limiter-kit/fetch';

const limit = rateLimit({ limit: 1, window: '1h', peerAddress: (_request, address) => address });

export async function twoRequests(): Promise<number[]> {
  const handler = limit((request, _address: string) => Response.json(limit.decision(request)?.remaining));
  const status = async () => (await handler(new Request('http://localhost/'), '192.0.2.1')).status;
  return [await status(), await status()];
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (request: Request): string | undefined => limit.decision(request)?.remaining;
