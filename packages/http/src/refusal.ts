import ms from 'ms';
import { adopt, after, type Decision, type MaybePromise, RateLimiterError } from 'rate-limiter-core';
import type { Outcome } from 'rate-limiter-core/kernel';
import { REQUESTS } from 'rate-limiter-core/rules';
import { show } from 'rate-limiter-core/options';
import { atMost, platform, sleep } from 'rate-limiter-core/platform';
import type { Framework } from './framework';
import { seconds } from './headers';
import type { HttpSettings } from './options';

const PROBLEM_JSON = 'application/problem+json; charset=utf-8';
const PROBLEM_TYPES = 'https://iana.org/assignments/http-problem-types#';
/** How long an `onLimited` that has returned may take to answer from a callback. */
const CALLBACK_MS = 1000;
/** How long its promise is awaited. One that resolves to Fastify's reply never settles unless something is sent. */
const PROMISE_MS = 10_000;
const FIRST_POLL_MS = 4;

function statusOf({ denied, rule }: Decision): number {
  if (denied) return 403;
  return rule === null ? 503 : 429;
}

/** Rounded up, so that a client who waits this long is not refused again. */
function inWords(waitMs: number): string {
  const unitMs = [86_400_000, 3_600_000, 60_000].find((unit) => waitMs >= 2 * unit) ?? 1000;
  const unit = ms(unitMs, { long: true }).slice(2);
  const count = Math.ceil(waitMs / unitMs);
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

function causeOf({ tightest, results, charges, retryAfterMs }: Outcome): string {
  const { unit } = tightest!;
  if (charges[results.indexOf(tightest!)]!.rule.unpriced)
    return `This request does not give a valid number of ${unit}.`;
  if (retryAfterMs === Infinity)
    return `This request is more than your limit ${unit === REQUESTS ? '' : `of ${unit} `}allows.`;
  return `You have reached your ${unit === REQUESTS ? 'request limit' : `limit of ${unit}`}.`;
}

/** An RFC 9457 body. `message` replaces the text of a 429. */
function problemOf(decision: Outcome, message?: string): string {
  const status = statusOf(decision);
  if (status === 403) {
    return JSON.stringify({
      title: 'Forbidden',
      status,
      detail: 'Requests from your address are not accepted.',
    });
  }
  const { retryAfterMs, results } = decision;
  const hopeless = retryAfterMs === Infinity;
  const advice = hopeless ? 'Waiting will not help.' : `Please try again in ${inWords(retryAfterMs)}.`;
  const retryAfter = hopeless ? undefined : seconds(retryAfterMs);
  if (status === 503) {
    const detail = `We cannot take your request right now. ${advice}`;
    const type = decision.reason === 'overload' ? `${PROBLEM_TYPES}temporary-reduced-capacity` : undefined;
    return JSON.stringify({ type, title: 'Service Unavailable', status, detail, retryAfter });
  }
  return JSON.stringify({
    type: `${PROBLEM_TYPES}quota-exceeded`,
    title: 'Too Many Requests',
    status,
    detail: message ?? `${causeOf(decision)} ${advice}`,
    retryAfter,
    'violated-policies': results.filter(({ allowed, shadow }) => !allowed && !shadow).map(({ rule }) => rule),
  });
}

function checkedMessage(text: unknown): string {
  if (typeof text === 'string') return text;
  const message = `The result of "message" must be text; got ${show(text)}. For another body, use "onLimited".`;
  throw new RateLimiterError('INVALID_RESULT', message, { option: 'message' });
}

/** Calls `send` unless `onLimited` answers in time. No event tells that a response has begun, so this polls. */
async function sendUnlessAnswered<Req, Res>(
  framework: Framework<Req, Res>,
  request: Req,
  response: Res,
  send: () => void,
): Promise<void> {
  const isOver = (): boolean => isAnswered(framework, response) || framework.hasLeft(request, response);
  for (let waitedMs = 0; waitedMs < CALLBACK_MS && !isOver();) {
    const sleepMs = Math.min(waitedMs + FIRST_POLL_MS, CALLBACK_MS - waitedMs);
    await sleep(sleepMs, platform.appClock);
    waitedMs += sleepMs;
  }
  if (isOver()) return;
  framework.setStatus(response, 429);
  send();
  const ignoreWrites = async (): Promise<void> => framework.ignoreWrites?.(response);
  // Koa, and hooks in other frameworks, have yet to write what was sent.
  if (framework.hasEnded(response)) await ignoreWrites();
  else framework.onEnd(request, response, ignoreWrites, false);
}

function isAnswered<Req, Res>(framework: Framework<Req, Res>, response: Res): boolean {
  return framework.headersSent(response) || framework.hasAnswer?.(response) === true;
}

export function writeRefusal<Req, Res>(
  framework: Framework<Req, Res>,
  { headers, message, onLimited }: HttpSettings,
  decision: Outcome,
  request: Req,
  response: Res,
): MaybePromise<unknown> {
  // It is too late for a status, but the client must not be left waiting.
  if (framework.headersSent(response)) return framework.hasEnded(response) || framework.end(response);

  const status = statusOf(decision);
  framework.setStatus(response, status);
  // An earlier middleware may have made the response cacheable, and a cache would then refuse everyone.
  framework.setHeader(response, 'cache-control', 'no-store');
  if (decision.retryAfterMs !== Infinity)
    framework.setHeader(response, 'retry-after', `${seconds(decision.retryAfterMs)}`);
  // OpenAI's clients prefer the exact wait, and retry every 429 unless they are told not to.
  if (headers === 'openai') {
    if (decision.retryAfterMs === Infinity) framework.setHeader(response, 'x-should-retry', 'false');
    else framework.setHeader(response, 'retry-after-ms', `${Math.ceil(decision.retryAfterMs)}`);
  }

  const send = (text?: string): void => {
    if (!framework.headersSent(response)) framework.send(response, PROBLEM_JSON, problemOf(decision, text));
  };
  if (status !== 429) return send();
  if (onLimited === undefined)
    return typeof message === 'function'
      ? after(adopt(message(request, decision)), (text) => send(checkedMessage(text)))
      : send(message);

  const sendOwn = (): void => send(typeof message === 'string' ? message : undefined);
  const result = onLimited(...framework.callbackArguments(request, response), decision);
  if (framework.sendResult !== undefined)
    return after(adopt(result), (known) =>
      known === undefined ? sendOwn() : framework.sendResult!(response, known),
    );
  // Fastify's reply is a thenable, and its methods return it.
  const returned = result === response ? undefined : adopt(result);
  return after(
    returned instanceof Promise ? atMost(PROMISE_MS, returned, platform.appClock) : undefined,
    () =>
      isAnswered(framework, response) ? undefined : sendUnlessAnswered(framework, request, response, sendOwn),
  );
}
