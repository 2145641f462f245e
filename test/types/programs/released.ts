// Programs that compiled against version 0.1.0, and must go on compiling. Compiled, never run.
import express, { type Request, type RequestHandler } from 'express';
import Fastify, { type FastifyPluginAsync } from 'fastify';
import Koa from 'koa';
import {
  createLimiter,
  type Decision,
  type HttpOptions,
  type Limiter,
  type LimiterOptions,
  type Rule,
  type Subject,
} from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit, type RateLimitOptions } from 'rate-limiter-kit/express';
import { rateLimit as forFastify, type RateLimitOptions as FastifyOptions } from 'rate-limiter-kit/fastify';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import { prometheus } from 'rate-limiter-kit/prometheus';

type Attrs = Readonly<Record<string, string | number | boolean | null | undefined>>;

declare function findAccount(key: unknown): Promise<{ account: string; plan: string } | undefined>;
declare function findSeats(key: unknown): Promise<{ seats: number }>;
declare function planOf(attrs: Attrs): number;
declare function log(decision: Decision): void;
declare const signedIn: boolean;

const rule = { limit: 5, window: '1m' };
const { limit, window } = rule;

// What `attrs` may return.
rateLimit({ limit, window, attrs: () => undefined, key: (_, { user }) => String(user) });
rateLimit({ limit, window, attrs: async () => null, key: (_, { user }) => String(user) });
rateLimit({ limit, window, attrs: () => ({}), key: (_, { user }) => String(user) });
rateLimit({ limit, window, attrs: (req) => req.body, key: (_, { user }) => String(user) });
rateLimit({
  limit,
  window,
  attrs: (req): Attrs => ({ user: req.ip }),
  skip: (_, { admin }) => admin === true,
});
rateLimit({
  limit,
  window,
  attrs: () => ({ plan: 'free', admin: false }),
  skip: (_, a) => a.plan === 'pro' || a.admin === true,
});
rateLimit({
  limit,
  window,
  attrs: (req) => (req.ip ? { user: req.ip } : { guest: true }),
  skip: (_, a) => !a.user,
});
rateLimit({
  limit,
  window,
  attrs: (req) => (signedIn ? findAccount(req) : {}),
  skip: (_, a) => a.plan === 'pro',
});
rateLimit({
  limit,
  window,
  attrs: (req) => (signedIn ? findAccount(req) : { guest: true }),
  skip: (_, a) => a.guest === true,
});
rateLimit({
  limit,
  window,
  attrs: (req) => (signedIn ? findAccount(req) : findSeats(req)),
  skip: (_, a) => !a.seats,
});

// Functions and rules that name the attributes' type, or read one that is not returned.
const shared: Rule<Request>[] = [{ window: '1m', limit: (_, attrs) => planOf(attrs) }];
rateLimit({
  attrs: (req) => findAccount(req),
  rules: shared,
  message: (_, decision) => String(log(decision)),
});
rateLimit({ attrs: findAccount, window: '1m', limit: (_: Request, attrs: Attrs) => planOf(attrs) });
rateLimit({ window: '1m', limit: (_, attrs) => planOf(attrs), attrs: (req) => findAccount(req) });
rateLimit({
  limit,
  window,
  attrs: findAccount,
  key: (_, attrs) => attrs.account as string,
  skip: (_, a) => !a.other,
});

rateLimit({ window, limit: (_, attrs: { plan?: unknown }) => (attrs.plan ? 9 : 1) });
rateLimit({ window, attrs: findAccount, limit: (_, attrs: Record<string, unknown>) => Number(attrs.plan) });
rateLimit({
  window,
  attrs: (req) => ({ user: req.get('x'), n: 1 }),
  limit: (_, a) => a.n as number,
  key: (_, a) => a.user as string,
});

// Types with their released parameters.
const options: RateLimitOptions = { ...rule, attrs: findAccount };
const middleware: RequestHandler & { limiter: Limiter<Request> } = rateLimit(options);
let reassigned = rateLimit({ limit, window, attrs: findAccount });
export const first: Limiter<Request> = reassigned.limiter;
reassigned = rateLimit(rule);
export const all: ReturnType<typeof rateLimit>[] = [middleware, reassigned];
export const fromParameters: Parameters<typeof rateLimit>[0] = {
  ...rule,
  attrs: findAccount,
  limit: (_, a) => planOf(a),
};
export const http: HttpOptions<Request, () => void> = { ...rule, onLimited: () => undefined };
express().use(middleware, (req) => log(req.rateLimit!));
new Koa().use(forKoa({ ...rule, attrs: findAccount, onLimited: (_, decision) => log(decision) }));

type Job = { ip: string; size: number };
const jobs = createLimiter<Job>({ ...rule, attrs: (job) => ({ size: job.size }), cost: (job) => job.size });
export const make = <Req>(given: LimiterOptions<Req>): Limiter<Req> => createLimiter(given);
const inferred = createLimiter({ ...rule, attrs: findAccount });
export const limiters: Limiter[] = [inferred, createLimiter(rule)];
export const made: ReturnType<typeof createLimiter<Subject>> = inferred;
inferred.on('decision', log);
inferred.update([...inferred.rules, { ...rule, cost: (_, attrs) => planOf(attrs) }]);
log(await inferred.consume({ attrs: { anything: 1 } }));
export const spy: Pick<Limiter, 'consume'> = { consume: (subject: Subject) => inferred.consume(subject) };
export const pass: Limiter['consume'] = (subject, given) => inferred.consume(subject, given);
rateLimit({ limiter: jobs, attrs: findAccount });
prometheus<Job>(jobs);
dashboard(inferred, { authorize: () => true });

const app = Fastify();
const plugin: FastifyPluginAsync<FastifyOptions> = forFastify;
await app.register(plugin, rule);
await app.register(forFastify, { ...rule, attrs: findAccount, key: (request) => request.hostname });
await app.register(forFastify, () => ({ limit, window, key: (request) => request.hostname }));
await app.register<FastifyOptions>(forFastify, { ...rule, attrs: findAccount, cost: (_, a) => planOf(a) });
await app.register(async (scope, given) => scope.get(`/${given.limit}`, async () => 'ok'), rule);
await app.register(async (scope) => scope.register(forFastify, rule), { prefix: '/api' });
export let replaceable = forFastify;
replaceable = plugin;
await app.register(async (_, given: { key: (id: number) => string }) => void given, {
  key: (id) => id.toFixed(),
});
await app.register(
  import('rate-limiter-kit/fastify').then(({ rateLimit }) => ({ default: rateLimit })),
  rule,
);
