import { type Answers, type Call, CALL_HEADER, methodOf } from '../protocol';

const TIMEOUT_MS = 15_000;

/** Calls the page's own URL, whatever path it is mounted at. Rejects with a message for the reader. */
export async function ask<C extends Call>(call: C): Promise<Answers[C['action']]> {
  // `fetch` refuses a URL with a user and password; the browser sends them anyway.
  const response = await fetch(location.origin + location.pathname + location.search, {
    method: methodOf(call),
    headers: { [CALL_HEADER]: encodeURIComponent(JSON.stringify(call)) },
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => Promise.reject(new Error('The server does not answer.')));
  if (response.ok) return (await response.json()) as Answers[C['action']];
  if (response.type === 'opaqueredirect') throw new Error('You are signed out. Reload the page.');
  if (response.status === 431) throw new Error('This key is too long for the server to take.');
  if (response.status === 429)
    throw new Error('The dashboard is itself rate limited. Mount it before the limiter.');
  const isPlain = response.headers.get('content-type')?.startsWith('text/plain');
  throw new Error(isPlain ? await response.text() : `The server answered ${response.status}.`);
}
