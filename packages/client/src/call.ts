// The arguments of one call to fetch, kept so that they can be sent late, and more than once.

export type FetchInput = string | URL | Request;
type Body = NonNullable<RequestInit['body']>;

export interface Call {
  origin: string;
  signal: AbortSignal | undefined;
  idempotent: boolean;
  /** False when the body is a stream, which the first attempt uses up. */
  repeatable: boolean;
  /** Gives the arguments for one attempt. */
  args(): [FetchInput, RequestInit | undefined];
}

const IDEMPOTENT_METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE'];

/** Unlike `instanceof`, this also knows objects from another frame or another fetch library. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function isRequest(value: unknown): value is Request {
  return kindOf(value) === 'Request';
}

function originOf(url: string): string {
  const page = globalThis as { document?: { baseURI: string }; location?: { href: string } };
  try {
    return new URL(url, page.document?.baseURI ?? page.location?.href).origin;
  } catch {
    // The wrapped fetch may have a base URL of its own. If not, it reports the error.
    return '';
  }
}

/** A copy that can be sent any number of times, or undefined for a stream. */
function copyBody(body: Body): Body | undefined {
  if (ArrayBuffer.isView(body)) return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice();
  switch (kindOf(body)) {
    case 'ArrayBuffer':
      return (body as ArrayBuffer).slice(0);
    case 'URLSearchParams':
      return new URLSearchParams(body as URLSearchParams);
    case 'FormData': {
      const copy = new (body.constructor as typeof FormData)();
      (body as FormData).forEach((value, name) => copy.append(name, value));
      return copy;
    }
    case 'String':
    case 'Blob':
    case 'File':
      return body;
    default:
      return undefined;
  }
}

/** Fetch reads its arguments at once, so a caller is free to change them while the call is held. */
function copyInit(init: RequestInit, body: Body | undefined): RequestInit {
  // Its fields are getters, which a spread would lose.
  if (isRequest(init)) return init;
  const copy = { ...init };
  const { headers } = init;
  if (headers) copy.headers = Symbol.iterator in Object(headers) ? new Headers(headers) : { ...headers };
  if (body !== undefined) copy.body = body;
  return copy;
}

/**
 * Takes the body out of a Request, unless it was made from a stream. The only sign of that is that the standard
 * refuses such a body in `no-cors` mode. `clone()` would keep a stream of any length in memory.
 */
function takeBody(request: Request): Promise<Blob> | undefined {
  const Class = request.constructor as typeof Request;
  const probe = { method: 'POST', mode: 'no-cors', cache: 'default', signal: null } as const;
  try {
    return new Class(request, probe).blob();
  } catch {
    return undefined;
  }
}

/** The Request again, with a fresh body. */
function refill(
  request: Request,
  body: Blob,
  init: RequestInit | undefined,
  signal: AbortSignal | undefined,
): ReturnType<Call['args']> {
  const Class = request.constructor as typeof Request;
  // Any init resets the referrer. The signal goes to fetch itself, since Node forgets a copy's once it is collected.
  const referrer = { referrer: request.referrer, referrerPolicy: request.referrerPolicy };
  return [
    new Class(request, { ...referrer, body, signal: null }),
    { ...referrer, ...init, signal: signal ?? null },
  ];
}

/** A promise only when a Request's body has to be read, so that other calls go out in the same tick. */
export function captureCall(input: FetchInput, given: RequestInit | undefined): Call | Promise<Call> {
  const request = isRequest(input) ? input : undefined;
  const target = kindOf(input) === 'URL' ? new URL(input as URL) : input;
  const body = given?.body == null ? undefined : copyBody(given.body);
  const init = given ? copyInit(given, body) : undefined;
  const call: Call = {
    origin: originOf(request?.url ?? String(target)),
    signal: (init?.signal === undefined ? request?.signal : init.signal) ?? undefined,
    idempotent: IDEMPOTENT_METHODS.includes(String(init?.method ?? request?.method ?? 'GET').toUpperCase()),
    repeatable: init?.body == null || body !== undefined,
    args: () => [target, init],
  };
  // Firefox has no `body` property, so there only the method tells.
  if (!request || init?.body != null || request.body === null || ['GET', 'HEAD'].includes(request.method))
    return call;
  return (
    takeBody(request)?.then((blob) => ({
      ...call,
      args: () => refill(request, blob, init, call.signal),
    })) ?? {
      ...call,
      repeatable: false,
    }
  );
}
