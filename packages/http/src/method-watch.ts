import type { IncomingMessage } from 'node:http';
import { after, type MaybePromise } from 'rate-limiter-core';
import type { RuleSet } from 'rate-limiter-core/rules';
import type { HttpLimiter } from './http-limiter';

type Pass = () => MaybePromise<boolean>;

interface Watched {
  /** One for each mount that the request has passed. */
  readonly passes: Pass[];
  hasChanged: boolean;
}

const watched = new WeakMap<object, Watched>();

/** Whether a rule may pass over a request with this method, and apply to it under another. */
function dependsOn({ rules }: RuleSet, method: string | undefined): boolean {
  return rules.some(({ definition: { match } }) => {
    if (typeof match === 'function') return true;
    return match?.method !== undefined && ![match.method].flat().some((listed) => listed === method);
  });
}

/** An override is for a POST, unless the app has widened it. Other requests are watched only if they ask for one. */
function asksForOverride(raw: IncomingMessage): boolean {
  const headers = Reflect.get(raw, 'headers');
  const named = headers['x-http-method-override'] ?? headers['x-http-method'] ?? headers['x-method-override'];
  return named !== undefined || /method=/i.test(Reflect.get(raw, 'url') ?? '');
}

function inTurn(passes: readonly Pass[], from: number): MaybePromise<boolean> {
  return from === passes.length || after(passes[from]!(), (goesOn) => goesOn && inTurn(passes, from + 1));
}

/**
 * Middleware after the limiter may change a request's method, as `method-override` does. The request then passes the
 * limiter again, which charges only the rules that it has not met yet.
 */
export class MethodWatch<Req, Res> {
  private known: { rules: RuleSet; forPost: boolean; forOthers: boolean } | undefined = undefined;

  /** `onChange` must see to it that `passAgain` is asked before the app's next step. */
  constructor(
    private readonly mount: HttpLimiter<Req, Res>,
    private readonly onChange: (request: Req) => void,
  ) {}

  /** Whether the request goes on. Nothing, if its method is the one that the limiters last saw. */
  static passAgain(raw: object): MaybePromise<boolean> | undefined {
    const state = watched.get(raw);
    if (state?.hasChanged !== true) return undefined;
    state.hasChanged = false;
    return inTurn(state.passes, 0);
  }

  watch(request: Req, response: Res): void {
    const { rules, framework } = this.mount;
    if (this.known?.rules !== rules)
      this.known = { rules, forPost: dependsOn(rules, 'POST'), forOthers: dependsOn(rules, undefined) };
    if (!this.known.forOthers) return;
    const raw = framework.identity(request) as IncomingMessage;
    if (Reflect.get(raw, 'method') === 'POST' ? this.known.forPost : asksForOverride(raw))
      this.follow(raw, request, response);
  }

  private follow(raw: IncomingMessage, request: Req, response: Res): void {
    const pass: Pass = () => this.mount.pass(request, response);
    const earlier = watched.get(raw);
    if (earlier !== undefined) return void earlier.passes.push(pass);
    const state: Watched = { passes: [pass], hasChanged: false };
    watched.set(raw, state);
    let { method } = raw;
    Object.defineProperty(raw, 'method', {
      configurable: true,
      enumerable: true,
      get: () => method,
      set: (value: string) => {
        if (value === method) return;
        method = value;
        state.hasChanged = true;
        this.onChange(request);
      },
    });
  }
}
