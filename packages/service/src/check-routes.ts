import { after, type MaybePromise } from 'rate-limiter-core';
import type { HopTrust, HttpLimiter } from 'rate-limiter-http';
import { ForwardedRequest } from './forwarded-request';
import { forNginx, Redirects } from './nginx';
import { type Answer, Reply } from './reply';
import type { Routes } from './router';

const NO_REQUEST_ID =
  'A check on /v1/check/nginx came without X-Request-Id, so internal redirects are charged again. ' +
  'Add: proxy_set_header X-Request-Id $request_id;';

/** Forward authentication. Proxies differ in the method that they check with, so any will do. */
export function checkRoutes(http: HttpLimiter<ForwardedRequest, Reply>, trusts: HopTrust): Routes {
  const redirects = new Redirects(() => http.kernel.events.warnOnce('NO_REQUEST_ID', NO_REQUEST_ID));

  function decide(request: ForwardedRequest, reply: Reply): MaybePromise<Answer> {
    const passed = http.pass(request, reply);
    return passed === true ? reply : after(passed, (goesOn) => concluded(reply, goesOn));
  }

  return {
    '/v1/check': { handle: (req, res) => decide(new ForwardedRequest(req, trusts), new Reply(res)) },
    '/v1/check/nginx': {
      handle(req, res): MaybePromise<Answer> {
        const request = new ForwardedRequest(req, trusts);
        const key = redirects.keyOf(request);
        const repeated = key === undefined ? undefined : redirects.repeat(key, request.method);
        if (repeated !== undefined) return repeated;
        return after(decide(request, new Reply(res)), (reply) => {
          const answer = forNginx(reply);
          if (key !== undefined) redirects.remember(key, request.method, answer);
          return answer;
        });
      },
    },
  };
}

/** A check whose caller left while it waited has no refusal written, and must not pass for an admission. */
function concluded(reply: Reply, goesOn: boolean): Reply {
  if (!goesOn && reply.status === 200) reply.status = 503;
  return reply;
}
