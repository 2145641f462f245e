import * as z from 'zod/mini';
import { consumeBody, settleBody, usageBody } from './bodies';

type Json = Record<string, unknown>;

const TEXT = { type: 'string' };
const FLAG = { type: 'boolean' };
const NUMBER = { type: 'number' };
const AMOUNT = { type: ['number', 'null'], description: 'null if there is no limit, or it is not known.' };
const WAIT = { type: ['number', 'null'], description: 'null if waiting will not help.' };

function object(required: Json, optional: Json = {}): Json {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function schemas(): Json {
  const texts = { type: 'object', additionalProperties: TEXT };
  const standing = { limit: AMOUNT, remaining: AMOUNT, retryAfterMs: WAIT, resetAfterMs: NUMBER };
  const counter = { rule: TEXT, key: TEXT, unit: TEXT, used: NUMBER, blocked: FLAG, ...standing };
  const verdict = {
    allowed: FLAG,
    soft: FLAG,
    delayMs: { ...NUMBER, description: 'Hold the work for this long.' },
  };
  return {
    Decision: object(
      {
        ...verdict,
        ...standing,
        reason: { enum: ['limit', 'blocked', 'denied', 'store', null] },
        rule: { type: ['string', 'null'] },
        degraded: FLAG,
        denied: FLAG,
        results: { type: 'array', items: object({ ...counter, ...verdict, shadow: FLAG, cost: NUMBER }) },
        headers: { ...texts, description: 'To send to the client.' },
      },
      { receipt: { ...TEXT, description: 'Of an admitted estimate. It lasts an hour.' } },
    ),
    Settlement: object({ exceeded: FLAG }),
    Usage: { type: 'array', items: object(counter, { attrs: texts }) },
    Health: object({ status: { enum: ['ok', 'degraded'] } }),
    Problem: object(
      { title: TEXT, status: { type: 'integer' }, detail: TEXT },
      { type: TEXT, field: TEXT, retryAfter: NUMBER, 'violated-policies': { type: 'array', items: TEXT } },
    ),
  };
}

function answer(description: string, type: string, schema: Json, more: Json = {}): Json {
  return { description, content: { [type]: { schema } }, ...more };
}

const named = (name: string): Json => ({ $ref: `#/components/schemas/${name}` });
const problem = (description: string, more?: Json): Json =>
  answer(description, 'application/problem+json', named('Problem'), more);
const headers = (...names: string[]): Json => ({
  headers: Object.fromEntries(names.map((name) => [name, { schema: TEXT }])),
});

function guarded(operationId: string, summary: string, responses: Json, more: Json = {}): Json {
  const refusals = {
    401: problem('The token is missing or wrong.'),
    421: problem('There is no token, and Host is a name that a web page could have chosen.'),
  };
  return { operationId, summary, ...more, responses: { ...refusals, ...responses } };
}

function open(operationId: string, summary: string, responses: Json, security: Json[] = []): Json {
  return { get: { operationId, summary, security, responses } };
}

const LIMIT_HEADERS = ['X-RateLimit-Limit', 'X-RateLimit-Remaining', 'X-RateLimit-Reset'];

function check(operationId: string, summary: string, refusals: Json): Json {
  const header = (name: string, required: boolean): Json => ({ name, in: 'header', required, schema: TEXT });
  const parameters = [
    ...['X-Forwarded-Method', 'X-Forwarded-Uri', 'X-Forwarded-For'].map((name) => header(name, true)),
    header('X-Forwarded-Host', false),
  ];
  const responses = {
    200: { description: 'Admitted.', ...headers(...LIMIT_HEADERS) },
    400: problem('The header in `field` is missing or not valid.'),
    414: problem('The path is too long.'),
    500: problem('The attrs function failed.'),
    ...refusals,
  };
  return { get: guarded(operationId, `${summary} Any method does the same.`, responses, { parameters }) };
}

function post(operationId: string, summary: string, body: z.ZodMiniType, result: string): Json {
  const responses = {
    200: answer('Done.', 'application/json', named(result)),
    400: problem('What `field` names is not valid.'),
    413: problem('The body is over 64 kB.'),
    415: problem('The body is not application/json.'),
    500: problem('The attrs function failed.'),
    503: problem('The store is unavailable.'),
  };
  const requestBody = { required: true, content: { 'application/json': { schema: z.toJSONSchema(body) } } };
  return { post: guarded(operationId, summary, responses, { requestBody }) };
}

export function openApi(): Json {
  return {
    openapi: '3.1.0',
    info: { title: 'rate-limiter serve', version: '1' },
    security: [{ token: [] }, {}],
    paths: {
      '/v1/check': check('check', 'Forward authentication.', {
        403: problem('The address is on the deny list.'),
        429: problem('Over a limit.', headers('Retry-After', ...LIMIT_HEADERS)),
        503: problem('The store is unavailable, and a rule refuses meanwhile.', headers('Retry-After')),
      }),
      '/v1/check/nginx': check('checkForNginx', "Forward authentication for nginx's auth_request.", {
        403: {
          description: 'Any refusal, with its true status and body in headers.',
          ...headers('X-Rate-Limiter-Status', 'X-Rate-Limiter-Body', 'Retry-After', ...LIMIT_HEADERS),
        },
      }),
      '/v1/consume': post('consume', 'Decides and charges. A refusal is a 200 too.', consumeBody, 'Decision'),
      '/v1/settle': post('settle', "Gives an estimate's true cost.", settleBody, 'Settlement'),
      '/v1/usage': post('usage', 'Reads the counts of a subject.', usageBody, 'Usage'),
      '/healthz': open('health', 'Tells whether the store answers.', {
        200: answer('The service is deciding.', 'application/json', named('Health')),
      }),
      '/metrics': {
        get: guarded('metrics', 'For Prometheus.', { 200: answer('The metrics.', 'text/plain', TEXT) }),
      },
      '/openapi.json': open('openApi', 'This document.', {
        200: answer('OpenAPI 3.1.', 'application/json', { type: 'object' }),
      }),
      '/dashboard': open(
        'dashboard',
        'A live page for operators.',
        {
          200: answer('The page.', 'text/html', TEXT),
          401: answer('The password is missing or wrong.', 'text/plain', TEXT),
          404: problem('The service has no password.'),
        },
        [{ password: [] }],
      ),
    },
    components: {
      schemas: schemas(),
      securitySchemes: {
        token: { type: 'apiKey', in: 'header', name: 'X-Rate-Limiter-Token' },
        password: { type: 'http', scheme: 'basic' },
      },
    },
  };
}
