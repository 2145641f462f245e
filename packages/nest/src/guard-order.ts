import type { ExecutionContext } from '@nestjs/common';
import { AppliedRules, type HttpLimiter } from 'rate-limiter-core/internal';
import type { PlatformObject } from './options';

/**
 * A request with no key and no user is anonymous, or its authentication guard has yet to run. Only time tells which, so
 * for such a request this gives a check to call once the other guards have run.
 */
export function guardOrderCheck<Res>(
  { engine, framework }: HttpLimiter<PlatformObject, Res>,
  request: PlatformObject,
  context: ExecutionContext,
): (() => void) | undefined {
  if (!AppliedRules.on(framework.identity(request))?.of(engine)?.context.lacksKey || request.user)
    return undefined;
  return () => {
    if (!request.user) return;
    engine.events.warnOnce(
      'GUARD_BEFORE_AUTHENTICATION',
      `On ${context.getClass().name}.${context.getHandler().name}, a rule found no key and counted the client's address, and "request.user" was set only afterwards. To count by user, give RateLimitModule "global: false", and place RateLimitGuard after the authentication guard.`,
    );
  };
}
