import type { z } from 'zod';
import { RateLimiterError, toError } from '../errors';
import { type Reader, RequestContext } from '../keys/request-context';
import { isTighter, Outcome } from '../limiter/decision';
import type { Engine, Plan } from '../limiter/engine';
import { engineOf } from '../limiter/limiter';
import type { RequestHooks } from '../limiter/options';
import { adopt, after, type MaybePromise } from '../maybe-promise';
import type { RuleSet } from '../rules/rule-set';
import { show } from '../rules/validate';
import type { Limiter } from '../types';
import { AppliedRules } from './applied-rules';
import { ClientAddress } from './client-address';
import { hasLeft, onEnd } from './connection';
import type { Framework } from './framework';
import { seconds, setLimitHeaders } from './headers';
import { type HttpSettings, readHttpOptions } from './options';
import { PROBLEM_JSON, problemOf, statusOf } from './refusal';
import type { Charge } from '../store';

const RENEWALS_PER_LEASE = 3;
const LONGEST_RENEWAL_MS = 3_600_000;

function followsResponse({ rule }: Charge): boolean {
  return rule.followsResponse;
}

function rethrow(error: unknown): never {
  throw toError(error);
}

/** Decides an HTTP request and answers it if it is refused, alike for every framework. */
export class HttpLimiter<Req, Res> {
  readonly engine: Engine;
  private readonly hooks: RequestHooks;
  private readonly reader: Reader<Req>;

  /** `scope` holds a route's rules, which replace the limiter's. */
  constructor(
    readonly framework: Framework<Req, Res>,
    readonly limiter: Limiter<Req>,
    readonly settings: HttpSettings,
    private readonly scope?: RuleSet,
  ) {
    const engine = (this.engine = engineOf(limiter)!);
    const client = new ClientAddress(framework, settings, engine.events);
    this.hooks = {
      attrs: settings.attrs ?? engine.settings.attrs,
      skip: settings.skip ?? engine.settings.skip,
    };
    // Of several mounts, one that knows the proxies reads a request that has passed none.
    if (scope === undefined && (settings.trustProxy !== undefined || !engine.subjectReaders.has(framework)))
      engine.subjectReaders.set(framework, this.readSubject);
    this.reader = {
      address: (request): ReturnType<typeof client.of> => client.of(request),
      method: (request): string => framework.rawRequest(request).method ?? '',
      paths: framework.paths,
      header: (request, name): string | string[] | undefined => framework.headers(request)[name],
    };
  }

  /** Whether the request goes on to its handler. What it throws or rejects with is always an object. */
  pass(request: Req, response: Res): MaybePromise<boolean> {
    const { engine, framework } = this;
    const rules = this.scope ?? engine.activeRules.main;
    const context = new RequestContext(request, this.reader);
    const earlier = AppliedRules.on(framework.rawRequest(request));
    const applied = (context.applied = earlier?.of(engine));
    if (applied !== undefined && rules.rules.every(({ stored }) => applied.includes(stored))) return true;
    try {
      const plan = engine.plan(context, rules, this.hooks, undefined);
      const passed =
        plan instanceof Promise
          ? plan.then((known) => this.decide(known, context, rules, response, earlier))
          : this.decide(plan, context, rules, response, earlier);
      if (!(passed instanceof Promise)) return passed;
      // A socket forgets its address when it closes, unless it was asked before.
      framework.peer(request);
      return passed.catch(rethrow);
    } catch (error) {
      rethrow(error);
    }
  }

  /** Reads a subject that is this framework's request as the middleware does. */
  readonly readSubject = (context: RequestContext): RequestContext | undefined => {
    const { engine, framework } = this;
    const { request } = context;
    if (!framework.isRequest(request as object)) return undefined;
    const mounted = AppliedRules.on(framework.rawRequest(request as Req))?.of(engine)?.context;
    const own = new RequestContext(request, mounted?.reader ?? this.reader);
    // The limiter cannot call the `attrs` of a mount, so it takes what that gave.
    own.attrs =
      context.described || engine.settings.attrs !== undefined ? context.attrs : (mounted ?? context).attrs;
    return own;
  };

  private decide(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    // With nothing left to apply there is no second decision to announce.
    if (context.applied !== undefined && !(plan instanceof Outcome) && plan.length === 0) return true;
    const outcome = this.engine.ask(plan, context, rules, undefined, 'consume');
    const planned = plan instanceof Outcome ? [] : plan;
    return outcome instanceof Promise
      ? outcome.then((known) => this.apply(known, planned, context, response, earlier))
      : this.apply(outcome, planned, context, response, earlier);
  }

  private apply(
    outcome: Outcome,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    const { engine, framework } = this;
    const { headers } = this.settings;
    const request = context.request as Req;
    const started = framework.headersSent(response);
    const { tightest } = outcome;
    let shown = earlier?.shown;
    if (
      tightest !== undefined &&
      headers !== false &&
      !started &&
      (shown === undefined || isTighter(tightest, shown))
    ) {
      setLimitHeaders(framework, response, outcome, headers, engine.epochMs(outcome));
      shown = tightest;
    }
    const sameLimiter = earlier?.of(engine);
    if (sameLimiter !== undefined) outcome.alsoSettle(sameLimiter.outcome);
    if (planned.length > 0)
      new AppliedRules(engine, context, planned, outcome, shown, earlier).keepOn(
        framework.rawRequest(request),
      );
    // The decision of a mount that applied no rule must not hide an earlier one.
    if (earlier === undefined || outcome.results.length > 0 || !outcome.allowed)
      framework.attach(request, outcome);

    if (!outcome.allowed) return this.refuse(outcome, request, response);
    const held = this.engine.holds.applyTo(outcome);
    if (held || outcome.charges.some(followsResponse)) return this.follow(outcome, held, request, response);
    return !started || !framework.rawResponse(response).writableEnded;
  }

  /** Sees an admitted request through: holds it in its queue, renews its places, and settles when it ends. */
  private follow(outcome: Outcome, held: boolean, request: Req, response: Res): MaybePromise<boolean> {
    const [rawRequest, raw] = [this.framework.rawRequest(request), this.framework.rawResponse(response)];
    const { events, holds } = this.engine;
    const { settlement } = outcome;
    const { leaseMs } = settlement;
    const renewalMs = Math.min(leaseMs / RENEWALS_PER_LEASE, LONGEST_RENEWAL_MS);
    const renewal =
      leaseMs === Infinity ? undefined : setInterval(() => void settlement.renew(), renewalMs).unref();
    const ended = held ? new AbortController() : undefined;
    onEnd(rawRequest, raw, (status) => {
      clearInterval(renewal);
      ended?.abort();
      void settlement.release();
      void settlement.conclude(status, (error) =>
        events.warnOnce(
          'COUNT_FAILED',
          `A "count" function failed, so the request stays charged: ${toError(error).message}`,
        ),
      );
    });
    const isWanted = (): boolean => !raw.writableEnded && !hasLeft(rawRequest, raw);
    if (ended !== undefined) return holds.hold(outcome, ended.signal).then(isWanted);
    // Its place is free again, so its work must not start.
    return renewal === undefined ? !raw.writableEnded : isWanted();
  }

  private refuse(outcome: Outcome, request: Req, response: Res): MaybePromise<boolean> {
    const { framework } = this;
    const { message, onLimited } = this.settings;
    const raw = framework.rawResponse(response);
    if (raw.headersSent) {
      // Too late for a status, but the client must not be left waiting.
      if (!raw.writableEnded) raw.end();
      return false;
    }
    const status = statusOf(outcome);
    framework.setStatus(response, status);
    // An earlier middleware may have made the response cacheable, and a cache would then refuse everyone.
    framework.setHeader(response, 'cache-control', 'no-store');
    if (outcome.retryAfterMs !== Infinity)
      framework.setHeader(response, 'retry-after', `${seconds(outcome.retryAfterMs)}`);
    if (status === 429 && onLimited !== undefined) {
      return after(adopt(onLimited(...framework.callbackArguments(request, response), outcome)), () => false);
    }
    return after(
      status === 429 && typeof message === 'function' ? adopt(message(request, outcome)) : message,
      (text) => {
        if (status === 429 && message !== undefined && typeof text !== 'string') {
          throw new RateLimiterError(
            'INVALID_RESULT',
            `The result of "message" must be text; got ${show(text)}. For another body, use "onLimited".`,
            { option: 'message' },
          );
        }
        if (!raw.headersSent)
          framework.send(response, PROBLEM_JSON, problemOf(outcome, text as string | undefined));
        return false;
      },
    );
  }
}

/** `ownShape` holds the adapter's own options. */
export function createHttpLimiter<Req, Res>(
  framework: Framework<Req, Res>,
  options: unknown,
  ownShape: z.ZodRawShape = {},
): HttpLimiter<Req, Res> {
  const { limiter, settings } = readHttpOptions(options, ownShape);
  return new HttpLimiter(framework, limiter as Limiter<Req>, settings);
}
