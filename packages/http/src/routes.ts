import { RateLimiterError } from 'rate-limiter-core';
import { anyRulesShape, hooksShape, readRules } from 'rate-limiter-core/kernel';
import { fields, validate } from 'rate-limiter-core/options';
import { ruleShape } from 'rate-limiter-core/rules';
import { HttpLimiter } from './http-limiter';
import { replyShape } from './options';

const routeSchema = fields({
  ...anyRulesShape,
  ...hooksShape,
  ...replyShape,
  onStoreError: ruleShape.onStoreError,
});

/** The HTTP limiter of a route that has rules of its own. It inherits every other option from `parent`. */
export function routeLimiter<Req, Res>(
  parent: HttpLimiter<Req, Res>,
  scope: string,
  config: object,
): HttpLimiter<Req, Res> {
  const { framework, settings, kernel } = parent;
  const options = Array.isArray(config) ? { rules: config } : config;
  const own = Object.entries(validate(routeSchema, options)).filter(([, value]) => value !== undefined);
  const rules = readRules(options, ['onStoreError']);
  if ('watch' in rules) {
    const message =
      'A rules file belongs in the options of the plugin or module, where its rules pick routes with "match".';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'rules' });
  }
  const inherited = { ...settings, ...Object.fromEntries(own) };
  return new HttpLimiter(framework, {
    ...parent.setup,
    settings: inherited,
    scope: kernel.activeRules.addScope(scope, rules),
  });
}

/** Makes the HTTP limiter of each method and path pattern once. */
export class RouteLimiters<Req, Res> {
  private readonly limiters = new WeakMap<object, Map<string, HttpLimiter<Req, Res>>>();

  constructor(private readonly parent: HttpLimiter<Req, Res>) {}

  for(method: string, pattern: string, config: unknown): HttpLimiter<Req, Res> {
    // Fastify serves a prefix's root with and without the slash, and names the two differently for HEAD.
    const scope = `${method === 'HEAD' ? 'GET' : method} ${pattern.replace(/(?<=.)\/$/, '')}`;
    return this.limiters.get(config as object)?.get(scope) ?? this.create(scope, config as object);
  }

  private create(scope: string, config: object): HttpLimiter<Req, Res> {
    const httpLimiter = routeLimiter(this.parent, scope, config);
    this.limiters.set(
      config,
      (this.limiters.get(config) ?? new Map<string, HttpLimiter<Req, Res>>()).set(scope, httpLimiter),
    );
    return httpLimiter;
  }
}
