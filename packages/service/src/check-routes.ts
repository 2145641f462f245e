import { after, type MaybePromise } from 'rate-limiter-core';
import type { HopTrust, HttpLimiter } from 'rate-limiter-http';
import { ForwardedRequest } from './forwarded-request';
import { forNginx } from './nginx';
import { type Answer, Reply } from './reply';
import type { Routes } from './router';

/** Forward authentication. Proxies differ in the method that they check with, so any will do. */
export function checkRoutes(http: HttpLimiter<ForwardedRequest, Reply>, trusts: HopTrust): Routes {
  function decide(request: ForwardedRequest, reply: Reply): MaybePromise<Answer> {
    const passed = http.pass(request, reply);
    return passed === true ? reply : after(passed, (goesOn) => concluded(reply, goesOn));
  }

  return {
    '/v1/check': { handle: (req, res) => decide(new ForwardedRequest(req, trusts), new Reply(res)) },
    // Its configuration skips the check after an internal redirect. A request id would not do: a client can send one.
    '/v1/check/nginx': {
      handle: (req, res) => after(decide(new ForwardedRequest(req, trusts), new Reply(res)), forNginx),
    },
  };
}

/** A check whose caller left while it waited has no refusal written, and must not pass for an admission. */
function concluded(reply: Reply, goesOn: boolean): Reply {
  if (!goesOn && reply.status === 200) reply.status = 503;
  return reply;
}
