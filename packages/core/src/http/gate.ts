import type { z } from 'zod';
import { RateLimiterError, toError } from '../errors';
import { type Reader, Visit } from '../keys/visit';
import { isTighter, type Outcome } from '../limiter/decision';
import type { Engine } from '../limiter/engine';
import { engineOf } from '../limiter/limiter';
import type { Screen } from '../limiter/options';
import { adopt, after, type MaybePromise } from '../maybe-promise';
import type { RuleCharge } from '../rules/compiled-rule';
import type { RuleSet } from '../rules/rule-set';
import { show } from '../rules/validate';
import type { Limiter, RuleResult } from '../types';
import { ClientAddress } from './client-address';
import { hasLeft, onEnd } from './connection';
import type { Framework } from './framework';
import { seconds, setLimitHeaders } from './headers';
import { type HttpSettings, readHttpOptions } from './options';
import { PROBLEM_JSON, problemOf, statusOf } from './refusal';

/** The gates that have charged a request, latest first. */
interface Passage {
  readonly owner: object;
  /** The result that the headers show so far. */
  readonly shown: RuleResult | undefined;
  readonly before: Passage | undefined;
}

const RENEWALS_PER_LEASE = 3;
const LONGEST_RENEWAL_MS = 3_600_000;

function followsResponse({ counter }: RuleCharge): boolean {
  return counter.followsResponse;
}

function rethrow(error: unknown): never {
  throw toError(error);
}

/** Decides an HTTP request and answers it if it is refused, alike for every framework. */
export class Gate<Req, Res> {
  readonly engine: Engine;
  private readonly screen: Screen;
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
    this.screen = {
      attrs: settings.attrs ?? engine.settings.attrs,
      skip: settings.skip ?? engine.settings.skip,
    };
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
    const earlier = framework.decisionOn(request) as Outcome | null | undefined;
    for (let step = earlier?.passage as Passage | undefined; step !== undefined; step = step.before) {
      if (step.owner === (this.scope ?? engine)) return true;
    }
    try {
      const visit = new Visit(request, this.reader);
      const outcome = engine.decide(
        visit,
        this.scope ?? engine.rulebook.main,
        this.screen,
        undefined,
        'consume',
      );
      if (!(outcome instanceof Promise)) {
        const passed = this.apply(outcome, request, response, earlier);
        return passed instanceof Promise ? passed.catch(rethrow) : passed;
      }
      // A socket forgets its address when it closes, unless it was asked before.
      framework.peer(request);
      return outcome.then((known) => this.apply(known, request, response, earlier)).catch(rethrow);
    } catch (error) {
      rethrow(error);
    }
  }

  private apply(
    outcome: Outcome,
    request: Req,
    response: Res,
    earlier: Outcome | null | undefined,
  ): MaybePromise<boolean> {
    const { framework } = this;
    const { headers } = this.settings;
    const started = framework.headersSent(response);
    const before = earlier?.passage as Passage | undefined;
    if (outcome.results.length === 0 && outcome.allowed && before !== undefined) return true;

    const { tightest } = outcome;
    let shown = before?.shown;
    if (
      tightest !== undefined &&
      headers !== false &&
      !started &&
      (shown === undefined || isTighter(tightest, shown))
    ) {
      setLimitHeaders(framework, response, outcome, headers, this.engine.epochMs());
      shown = tightest;
    }
    if (outcome.results.length > 0) outcome.passage = { owner: this.scope ?? this.engine, shown, before };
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
export function createGate<Req, Res>(
  framework: Framework<Req, Res>,
  options: unknown,
  ownShape: z.ZodRawShape = {},
): Gate<Req, Res> {
  const { limiter, settings } = readHttpOptions(options, ownShape);
  return new Gate(framework, limiter as Limiter<Req>, settings);
}
