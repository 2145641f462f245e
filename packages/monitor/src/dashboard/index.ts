import type { IncomingMessage, ServerResponse } from 'node:http';
import { types } from 'node:util';
import * as z from 'zod/mini';
import type { Attrs, Decision, Limiter } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/options';
import { adminOf } from 'rate-limiter-limiter/admin';
import { watch } from './calls';
import type { LookupFunction } from './clients/lookup-option';
import type { Label } from './figures/labels';
import { PAGE, POLICY } from './page';
import { CALL_HEADER, methodOf, PROTOCOL } from './protocol';
import { readCall } from './read-call';

type LookupResult = Parameters<Limiter['usage']>[0] | null | undefined;

type DashboardOptions<Req = IncomingMessage, A = Attrs> = {
  /**
   * Called for every request. Anything but `true`, a throw included, refuses it: with 401 if this function has set
   * `WWW-Authenticate`, else with 403. It may also answer by itself, as with a redirect to a login page.
   */
  authorize: (req: Req, res: ServerResponse) => boolean | PromiseLike<boolean>;
  /** Adds this process's figures to the store every few seconds, and shows the sum of every process's. Default false. */
  fleet?: boolean | undefined;
  /** The readable name that is shown beside a client's key. Every operator sees it, so it must be no secret. */
  label?: `attr:${string}` | ((decision: Decision<A & Attrs>) => string | null | undefined) | undefined;
  /**
   * Turns what an operator typed into a subject with its attributes, such as its plan. Give `undefined` for text that names
   * no client. It is called every two seconds while a look-up is open.
   */
  lookup?: ((text: string) => LookupResult | PromiseLike<LookupResult>) | undefined;
};

const isLabel = (label: unknown): boolean =>
  (typeof label === 'function' && !types.isAsyncFunction(label)) ||
  (typeof label === 'string' && /^attr:./.test(label));

const optionsSchema = fields({
  authorize: callback<DashboardOptions['authorize']>(),
  fleet: z.optional(z.boolean('must be true or false')),
  label: z.optional(
    z.custom<Label>(
      isLabel,
      "must be 'attr:NAME' or a function of the decision that is not async: look the name up in the limiter's attrs",
    ),
  ),
  lookup: z.optional(callback<LookupFunction>()),
});

const STATUS_BY_CODE: Record<string, number | undefined> = {
  INVALID_ARGUMENT: 400,
  MISSING_OPTION: 400,
  UNKNOWN_RULE: 400,
  TOO_MANY_OVERRIDES: 409,
  STORE_UNAVAILABLE: 503,
};

function send(res: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  if (res.headersSent) return void res.end();
  // The app's own CORS middleware must not open this handler to other sites.
  for (const name of res.getHeaderNames()) if (name.startsWith('access-control-')) res.removeHeader(name);
  res.writeHead(status, {
    'content-type': `${type}; charset=utf-8`,
    'content-length': Buffer.byteLength(body),
    [CALL_HEADER]: PROTOCOL,
    'cache-control': 'no-store',
    'content-security-policy': POLICY,
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  });
  res.end(body);
}

/** Browsers send `Sec-Fetch-Site` only over HTTPS and to localhost; elsewhere `Origin` tells. */
function isFromAnotherSite({ headers }: IncomingMessage): boolean {
  const { 'sec-fetch-site': site, origin, host = headers[':authority'] } = headers;
  if (site !== undefined) return site !== 'same-origin';
  return origin !== undefined && origin.replace(/^https?:\/\//, '') !== host;
}

/** A live page for the limiter, as a plain Node handler that works at any path. Its promise never rejects. */
export function dashboard<Subject, Req extends IncomingMessage = IncomingMessage, A = Attrs>(
  limiter: Limiter<Subject, A>,
  options: DashboardOptions<Req, A>,
): (req: Req, res: ServerResponse) => Promise<void> {
  const admin = adminOf(limiter);
  const { authorize, ...sources } = validate(optionsSchema, options ?? {});
  const answer = watch(admin, sources);

  async function isAuthorized(req: Req, res: ServerResponse): Promise<boolean> {
    try {
      return (await authorize(req, res)) === true;
    } catch (error) {
      const message = `The dashboard's "authorize" threw, so the request was refused: ${String(error)}`;
      admin.warnOnce('AUTHORIZE_FAILED', message);
      return false;
    }
  }

  async function serve(req: Req, res: ServerResponse): Promise<void> {
    if (!(await isAuthorized(req, res))) {
      return send(res, res.hasHeader('www-authenticate') ? 401 : 403, 'You may not use this dashboard.');
    }
    const header = req.headers[CALL_HEADER];
    if (header === undefined) {
      if (req.method === 'GET' || req.method === 'HEAD') return send(res, 200, PAGE, 'text/html');
      return send(res, 403, "Only the dashboard's own page may make changes.");
    }
    if (isFromAnotherSite(req)) return send(res, 403, 'The dashboard takes no calls from another site.');
    const call = readCall(String(header));
    if (call === undefined) return send(res, 400, 'The dashboard does not know this call. Reload the page.');
    if (req.method !== methodOf(call)) {
      res.setHeader('allow', methodOf(call));
      return send(res, 405, `This call needs ${methodOf(call)}.`);
    }
    send(res, 200, JSON.stringify(await answer(call)), 'application/json');
  }

  return (req, res) =>
    serve(req, res).catch((error: Error & { code?: string }) => {
      const status = STATUS_BY_CODE[error?.code ?? ''];
      send(res, status ?? 500, status === undefined ? `The call failed: ${error?.message}` : error.message);
    });
}
