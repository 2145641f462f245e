import { type Cost, RateLimiterError, type Subject } from 'rate-limiter-core';
import type { Outcome } from 'rate-limiter-core/kernel';
import { parseAddress } from 'rate-limiter-core/keys';
import { type HttpLimiter, showTightest, writeRefusal } from 'rate-limiter-http';
import { consumeBody, type JsonSubject, settleBody, usageBody } from './bodies';
import type { ForwardedRequest } from './forwarded-request';
import { readJson } from './json-body';
import { Problem } from './problem';
import { type Answer, jsonAnswer, Reply } from './reply';
import type { Routes } from './router';

const RECEIPT_TTL = '1h';

function subjectOf(given: JsonSubject): Subject {
  if (typeof given === 'string') return given;
  if (given.ip !== undefined && parseAddress(given.ip) === undefined)
    throw new Problem(400, '"subject.ip" must be an IP address.', 'subject.ip');
  if (given.key !== undefined && Object.keys(given).length > 1)
    throw new Problem(400, '"subject.key" names a stored key, and must stand alone.', 'subject.key');
  return given as Subject;
}

/** Puts the library's complaint about an argument down to the field that it came from. */
async function blaming<T>(field: string, call: () => T): Promise<Awaited<T>> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof RateLimiterError)) throw error;
    if (error.code === 'STORE_UNAVAILABLE') throw new Problem(503, 'The store is unavailable. Try again.');
    const culprit = error.option === 'receipt' ? 'receipt' : field;
    throw new Problem(400, `"${culprit}" cannot be used. ${error.message}`, culprit);
  }
}

/** The limiter's methods, for a program that calls the service itself. */
export function jsonRoutes(http: HttpLimiter<ForwardedRequest, Reply>): Routes {
  const { limiter, framework, kernel, settings } = http;

  async function checkCost(cost: Cost | undefined): Promise<void> {
    if (cost !== undefined) await blaming('cost', () => http.rules.costsOf(cost));
  }

  /** What a middleware would have sent. The caller writes its own body. */
  function headersOf(decision: Outcome, reply: Reply): Reply['headers'] {
    showTightest(framework, reply, kernel.store, decision, 'legacy', undefined);
    if (!decision.allowed) void writeRefusal(framework, settings, decision, undefined as never, reply);
    delete reply.headers['content-type'];
    return reply.headers;
  }

  return {
    '/v1/consume': {
      method: 'POST',
      async handle(req, res): Promise<Answer> {
        const { subject, cost, estimate } = await readJson(req, consumeBody);
        await checkCost(cost);
        const decision = await blaming('subject', () =>
          limiter.consume(subjectOf(subject), { cost, estimate }),
        );
        return jsonAnswer({
          ...decision,
          headers: headersOf(decision as Outcome, new Reply(res)),
          receipt: estimate && decision.allowed ? decision.receipt({ ttl: RECEIPT_TTL }) : undefined,
        });
      },
    },
    '/v1/settle': {
      method: 'POST',
      async handle(req): Promise<Answer> {
        const { receipt, cost } = await readJson(req, settleBody);
        return jsonAnswer(await blaming('cost', () => limiter.settle(receipt, cost)));
      },
    },
    '/v1/usage': {
      method: 'POST',
      async handle(req): Promise<Answer> {
        const { subject } = await readJson(req, usageBody);
        return jsonAnswer(await blaming('subject', () => limiter.usage(subjectOf(subject))));
      },
    },
  };
}
