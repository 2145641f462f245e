import type { Framework } from './framework';
import type { HttpLimiter } from './http-limiter';

/** They describe the answer that a refusal replaces. */
const HEADERS_OF_ANSWER = ['content-length', 'content-encoding', 'etag', 'location', 'www-authenticate'];

type Held = HeldResponse<unknown, unknown>;

const mounts = new WeakMap<object, HttpLimiter<unknown, Held>>();
const frameworks = new WeakMap<object, Framework<unknown, Held>>();

function overHeld(framework: Framework<unknown, unknown>): Framework<unknown, Held> {
  return {
    ...framework,
    isRequest: () => false,
    headersSent: () => false,
    setHeader: (held, name, value) => void held.headers.set(name, value),
    setStatus(held, status): void {
      held.status = status;
    },
    send(held, contentType, body): void {
      held.refusal = { contentType, body };
    },
    hasEnded: ({ response }) => framework.hasEnded(response),
    hasLeft: (request, { response }) => framework.hasLeft(request, response),
    onEnd: (request, { response }, ...rest) => framework.onEnd(request, response, ...rest),
    onHandlerEnd: (request, { response }, ...rest) => framework.onHandlerEnd(request, response, ...rest),
    waitsForClient: (request, { response }) => framework.waitsForClient(request, response),
  };
}

/** Stands in for a response that the app has already answered, and collects what a decision would write to it. */
export class HeldResponse<Req, Res> {
  readonly headers = new Map<string, string>();
  status = 0;
  refusal: { contentType: string; body: string } | undefined = undefined;

  constructor(
    private readonly framework: Framework<Req, Res>,
    readonly response: Res,
  ) {}

  /** The same rules, written to a held response. `onLimited` would send a second one, so it is left out. */
  static mountFor<Req, Res>(mount: HttpLimiter<Req, Res>): HttpLimiter<Req, HeldResponse<Req, Res>> {
    const { framework, settings } = mount;
    if (!frameworks.has(framework))
      frameworks.set(framework, overHeld(framework as Framework<unknown, unknown>));
    if (!mounts.has(mount))
      mounts.set(mount, mount.in(frameworks.get(framework)!, { ...settings, onLimited: undefined }));
    return mounts.get(mount) as unknown as HttpLimiter<Req, HeldResponse<Req, Res>>;
  }

  /** Writes the status and headers to the real response. Gives the body of a refusal, to send in place of the app's. */
  release(removeHeader: (name: string) => unknown): string | undefined {
    const { framework, response, refusal } = this;
    // Part of a refusal is there without its body if `message` has failed.
    if (framework.headersSent(response) || (this.status !== 0 && refusal === undefined)) return undefined;
    for (const [name, value] of this.headers) framework.setHeader(response, name, value);
    if (refusal === undefined) return undefined;
    for (const name of HEADERS_OF_ANSWER) removeHeader(name);
    framework.setStatus(response, this.status);
    framework.setHeader(response, 'content-type', refusal.contentType);
    return refusal.body;
  }
}
