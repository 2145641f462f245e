import type { IncomingMessage, ServerResponse } from 'node:http';
import { type MaybePromise, toError } from 'rate-limiter-core';
import type { Guard } from './access';
import type { Log } from './log';
import { Problem } from './problem';
import { type Answer, problemAnswer } from './reply';

export interface Route {
  /** Default: any. */
  readonly method?: 'GET' | 'POST';
  /** It needs no token. */
  readonly isOpen?: true;
  /** Gives nothing if it has written the response itself. */
  handle(req: IncomingMessage, res: ServerResponse): MaybePromise<Answer | void>;
}

export type Routes = Readonly<Record<string, Route>>;

/** Its promise never rejects. */
export type Handler = (req: IncomingMessage, res: ServerResponse) => MaybePromise<Answer | void>;

export function router(routes: Routes, guard: Guard, log: Log): Handler {
  const byPath = new Map(Object.entries(routes));

  function routeOf(req: IncomingMessage, res: ServerResponse): Route {
    // Caddy adds the client's query.
    const route = byPath.get(req.url!) ?? byPath.get(req.url!.split('?', 1)[0]!);
    if (route === undefined) throw new Problem(404, 'There is no such route. /openapi.json lists them.');
    if (!route.isOpen) guard(req);
    const { method } = route;
    if (method === undefined || method === (req.method === 'HEAD' ? 'GET' : req.method)) return route;
    res.setHeader('allow', method === 'GET' ? 'GET, HEAD' : method);
    throw new Problem(405, `This route needs ${method}.`);
  }

  function failed(error: unknown): Answer {
    if (error instanceof Problem) return problemAnswer(error);
    log('REQUEST_FAILED', toError(error).message);
    return problemAnswer(new Problem(500, "The request failed. The service's log has the cause."));
  }

  return (req, res) => {
    try {
      const answer = routeOf(req, res).handle(req, res);
      return answer instanceof Promise ? answer.catch(failed) : answer;
    } catch (error) {
      return failed(error);
    }
  };
}
