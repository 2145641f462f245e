import { type Answers, type Call, CALL_HEADER, methodOf, PROTOCOL } from '../protocol';

const TIMEOUT_MS = 15_000;
/** A search of a whole store goes through every key in it. */
const SCAN_TIMEOUT_MS = 300_000;
const SIGNED_OUT = 'You may be signed out. Reload the page to sign in again.';

async function faultOf(response: Response): Promise<string> {
  const { status, type, headers } = response;
  if (type === 'opaqueredirect') return `The server redirected the call. ${SIGNED_OUT}`;
  if (status === 431) return 'This key is too long for the server to take.';
  if (status === 429) return 'The dashboard is itself rate limited. Mount it before the limiter.';
  if (response.ok) return `The server sent a page, such as a sign-in page, instead of data. ${SIGNED_OUT}`;
  const isPlain = headers.get('content-type')?.startsWith('text/plain');
  const text = isPlain ? await response.text() : `The server answered ${status}.`;
  return status === 401 || status === 403 ? `${text} ${SIGNED_OUT}` : text;
}

/** Calls the page's own URL, whatever path it is mounted at. Rejects with a message for the reader. */
export async function ask<C extends Call>(call: C): Promise<Answers[C['action']]> {
  const method = methodOf(call);
  const noAnswer = (): never => {
    const doubt = method === 'POST' ? ' The change may or may not have been made.' : '';
    throw new Error(`The server does not answer.${doubt}`);
  };
  // `fetch` refuses a URL with a user and password; the browser sends them anyway.
  const response = await fetch(location.origin + location.pathname + location.search, {
    method,
    headers: { [CALL_HEADER]: encodeURIComponent(JSON.stringify(call)) },
    redirect: 'manual',
    signal: AbortSignal.timeout(call.action === 'blocks' && call.scan ? SCAN_TIMEOUT_MS : TIMEOUT_MS),
  }).catch(noAnswer);
  if (!response.ok || !response.headers.get('content-type')?.startsWith('application/json'))
    throw new Error(await faultOf(response));
  if (response.headers.get(CALL_HEADER) !== PROTOCOL)
    throw new Error(
      'A process with another version of the dashboard answered. Reload the page after the deploy.',
    );
  return (await response.json().catch(noAnswer)) as Answers[C['action']];
}
