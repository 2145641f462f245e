import { adopt, type MaybePromise, toError } from 'rate-limiter-core';
import type { Log } from './log';
import { Problem } from './problem';

const TIMEOUT_MS = 2000;

/** The client's request, whether a proxy described it or a caller of the JSON routes did. */
export interface OriginalRequest {
  readonly ip: string | undefined;
  readonly method: string | undefined;
  /** With the query. */
  readonly url: string | undefined;
  readonly path: string | undefined;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

export type AttrsFunction = (request: OriginalRequest) => unknown;

function originalOf({
  ip,
  method,
  path,
  url = path,
  headers = {},
}: Partial<OriginalRequest>): OriginalRequest {
  const own: Record<string, string | string[]> = {};
  for (const [name, value] of Object.entries(headers))
    if (value !== undefined) own[name.toLowerCase()] = value;
  return { ip, method: method?.toUpperCase(), url, path: url?.split(/[?#]/, 1)[0], headers: own };
}

/** An error often quotes what it could not use, such as an API key. */
function withoutSecrets(message: string, { url, headers }: OriginalRequest): string {
  const sent = [url, ...Object.values(headers)].join('\n');
  return message.slice(0, 500).replace(/[\w+/~-]{4,}/g, (word) => (sent.includes(word) ? '***' : word));
}

/** A function that fails or hangs costs its own request an error, and nothing more. */
export function guardedAttrs(attrs: AttrsFunction, log: Log): (request: object) => MaybePromise<unknown> {
  return (given) => {
    const request = originalOf(given);
    const fail = (error: unknown): never => {
      log('ATTRS_FAILED', withoutSecrets(String(toError(error).message), request));
      throw new Problem(500, "The attrs function failed. The service's log has the cause.");
    };
    const checked = (result: unknown): unknown =>
      result === undefined || typeof result === 'object'
        ? result
        : fail(new Error(`It must give an object such as { user, plan }, and gave a ${typeof result}.`));
    let result: MaybePromise<unknown>;
    try {
      result = adopt(attrs(request));
    } catch (error) {
      return fail(error);
    }
    if (!(result instanceof Promise)) return checked(result);
    let timer: NodeJS.Timeout;
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(`It gave no answer within ${TIMEOUT_MS} ms.`)), TIMEOUT_MS);
    });
    return Promise.race([result, late])
      .finally(() => clearTimeout(timer))
      .then(checked, fail);
  };
}
