import { RateLimiterError } from '../errors';
import { anyRulesShape, readRules, screenShape } from '../limiter/options';
import { validate } from '../rules/validate';
import { fields } from '../rules/values';
import { Gate } from './gate';
import { replyShape } from './options';

const routeSchema = fields({ ...anyRulesShape, ...screenShape, ...replyShape });

/** The gates of routes that have rules of their own. They inherit every other option from `parent`. */
export class RouteGates<Req, Res> {
  private readonly gates = new WeakMap<object, Map<string, Gate<Req, Res>>>();

  constructor(private readonly parent: Gate<Req, Res>) {}

  for(method: string, pattern: string, config: unknown): Gate<Req, Res> {
    // Fastify serves a prefix's root with and without the slash, and names the two differently for HEAD.
    const scope = `${method === 'HEAD' ? 'GET' : method} ${pattern.replace(/(?<=.)\/$/, '')}`;
    return this.gates.get(config as object)?.get(scope) ?? this.create(scope, config as object);
  }

  private create(scope: string, config: object): Gate<Req, Res> {
    const { framework, limiter, settings, engine } = this.parent;
    const options = Array.isArray(config) ? { rules: config } : config;
    const own = Object.entries(validate(routeSchema, options)).filter(([, value]) => value !== undefined);
    const rules = readRules(options);
    if ('watch' in rules) {
      const message =
        'A rules file belongs in the plugin\'s options, where its rules pick routes with "match".';
      throw new RateLimiterError('INVALID_OPTION', message, { option: 'rules' });
    }
    const inherited = { ...settings, ...Object.fromEntries(own) };
    const gate = new Gate(framework, limiter, inherited, engine.rulebook.addScope(scope, rules));
    this.gates.set(config, (this.gates.get(config) ?? new Map<string, Gate<Req, Res>>()).set(scope, gate));
    return gate;
  }
}
