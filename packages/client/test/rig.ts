import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';

const servers: Server[] = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Serves on a free loopback port until the end of the test. */
export async function listen(server: Server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const reply = (status: number, headers: Record<string, string> = {}) =>
  new Response(`body of ${status}`, { status, headers });

export const refusal = (seconds: number) => reply(429, { 'retry-after': `${seconds}` });

/** A fetch that reaches no network, and notes when it was called. For use with fake timers. */
export function scripted(answer: (index: number, url: string) => Response | Promise<Response>) {
  const startMs = Date.now();
  const times: number[] = [];
  const urls: string[] = [];
  const responses: Response[] = [];
  const fetch = async (input: string | URL | Request) => {
    const url = input instanceof Request ? input.url : `${input}`;
    urls.push(url);
    const response = await answer(times.push(Date.now() - startMs) - 1, url);
    responses.push(response);
    return response;
  };
  return { fetch, times, urls, responses };
}

export function useFakeClock() {
  beforeEach(() =>
    jest.useFakeTimers({ now: Date.UTC(2030, 0, 1), doNotFake: ['nextTick', 'queueMicrotask'] }),
  );
  afterEach(() => jest.useRealTimers());
}

export async function finish<T>(promise: Promise<T>) {
  promise.catch(() => {}); // The caller sees the rejection.
  await jest.runAllTimersAsync();
  return promise;
}
