// A misspelt attribute name is an error wherever `attrs` has a type. Compiled, never run.
import {
  type Attrs,
  createLimiter,
  type Limiter,
  type LimiterOptions,
  type Rule,
  type Subject,
} from 'rate-limiter-kit';
import { rateLimit as forExpress, type RateLimitOptions } from 'rate-limiter-kit/express';
import { rateLimit as forFetch } from 'rate-limiter-kit/fetch';
import { rateLimit as forHono } from 'rate-limiter-kit/hono';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import { RateLimit, RateLimitModule } from 'rate-limiter-kit/nest';
import { rateLimit as forNode } from 'rate-limiter-kit/node';

interface Customer {
  org: string;
  plan: 'free' | 'paid';
  quota: number;
  zone?: string;
}

declare function attrs(subject: Subject): Promise<Customer | null>;
declare const text: string;
const window = '1h';
const rule = { limit: 5, window };
const values = { paid: 9 };

// @ts-expect-error Did you mean '"attr:org"'?
createLimiter({ attrs, ...rule, key: 'attr:orgs' });
// @ts-expect-error Did you mean '"attr:org"'?
createLimiter({ attrs, ...rule, key: ['ip', 'attr:plan', 'attr:orgs'] });
// @ts-expect-error Did you mean '"attr:quota"'?
createLimiter({ attrs, window, key: 'attr:org', limit: 'attr:qouta' });
// @ts-expect-error Did you mean '"attr:quota"'?
createLimiter({ attrs, ...rule, burst: 'attr:qouta' });
// @ts-expect-error Did you mean '"attr:quota"'?
createLimiter({ attrs, rules: [rule, { ...rule, cost: 'attr:qouta', timeZone: 'Europe/Paris' }] });
// @ts-expect-error Did you mean '"attr:zone"'?
createLimiter({ attrs, ...rule, timeZone: 'attr:zones' });
// @ts-expect-error No such attribute.
createLimiter({ attrs, ...rule, anchor: 'attr:renewsAt' });
// @ts-expect-error Did you mean '"plan"'?
createLimiter({ attrs, window, limit: { by: 'plans', values } });
// @ts-expect-error Did you mean '"plan"'?
createLimiter({ attrs, window, limit: { by: ['org', 'plans'], values: { acme: values } } });
// @ts-expect-error Did you mean '"attr:org"'?
createLimiter({ attrs, ...rule, fallbackRules: [{ ...rule, key: 'attr:orgs' }] });
// @ts-expect-error Did you mean '"attr:org"'?
createLimiter({ ...rule, key: 'attr:orgs', attrs: (job) => attrs(job) });
// @ts-expect-error Did you mean '"attr:org"'?
createLimiter({ attrs: async (job) => ({ org: String(job) }), ...rule, key: 'attr:orgs' });

// Text that is not known until run time hides no other mistake.
const apart: Rule[] = [{ ...rule, key: 'attr:anything' }];
// @ts-expect-error No such attribute.
createLimiter({ attrs, window, limit: text, key: 'attr:orgs' });
// @ts-expect-error No such attribute.
createLimiter({ attrs, rules: [...apart, { ...rule, cost: 'attr:qouta' }] });

// Right names, and text that names nothing.
const limiter = createLimiter({
  attrs,
  rules: [
    {
      window,
      key: ['attr:org', 'ip'],
      limit: 'attr:quota',
      cost: 'attr:quota',
      timeZone: 'attr:zone',
      unit: 'tokens',
    },
    { window, limit: { by: ['org', 'plan'], values: { acme: values } }, burst: { by: 'plan', values } },
    { window, limit: 'unlimited', cost: '5', timeZone: 'utc', anchor: '2026-01-31' },
    { window, limit: process.env.LIMIT ?? 5, burst: { by: text, values }, timeZone: text, anchor: text },
  ],
});
limiter.update([...limiter.rules, ...apart, { window, key: 'attr:org', limit: text }]);
limiter.update(apart);
createLimiter({ attrs, ...rule, key: `attr:${text}` });
createLimiter({ attrs: (job) => attrs(job), window, key: [`attr:${text}`], limit: `attr:${text}` });
limiter.update([{ ...rule, key: `attr:${text}` }]);

// Rules that are declared apart.
const plain = { window, limit: { by: 'plan', values }, cost: 'attr:quota' };
const frozen = [{ window, key: ['attr:org'], limit: { by: 'plan', values } }] as const;
const typed: Rule<Subject, Customer> = { window, key: 'attr:org', limit: (_, { quota }) => quota };
createLimiter({ attrs, rules: apart });
createLimiter({ attrs, ...apart[0]! });
createLimiter({ attrs, rules: [plain, typed, ...frozen, ...apart] });
createLimiter<Subject, Customer>({ attrs, rules: [plain, typed, ...apart, { ...rule, key: 'attr:org' }] });

// Attributes without a type: from the subject, from a mount, or from an untyped function.
const named = { ...rule, key: 'attr:user', cost: 'attr:size' } as const;
createLimiter(named).update([named]);
createLimiter({ ...named, attrs: () => JSON.parse(text) });
createLimiter({ ...named, attrs: async () => JSON.parse(text) });
createLimiter({ ...named, attrs: (): Attrs => ({}) });
createLimiter({ ...named, attrs: (): object => ({}) });
createLimiter({ ...named, attrs: () => ({}) });
createLimiter({ ...named, attrs: () => undefined });
createLimiter({ ...named, attrs: (): Record<string, string> | Customer => ({}) });
createLimiter({ ...named, limit: (_, given: { plan?: unknown }) => (given.plan ? 9 : 1) });

// Several shapes.
const either = { ...rule, key: ['attr:org', 'attr:guest'] } as const;
createLimiter({
  ...either,
  attrs: (job) => (text ? Promise.resolve({ org: String(job) }) : { guest: true }),
}).update([either]);
createLimiter({ ...either, attrs: (job) => (job ? { org: text } : { guest: true }) }).update([either]);
createLimiter({ ...either, attrs: async (job) => (await attrs(job)) ?? { guest: true } }).update([either]);
createLimiter({ ...either, attrs: (): { org: string } | { guest: true } => ({ guest: true }) }).update([
  either,
]);
createLimiter({ ...either, attrs: (): { org: string; [name: string]: string } => ({ org: text }) }).update([
  either,
]);

// Generic wrappers.
export const wrap = <A extends object>(options: LimiterOptions<Subject, A>) => createLimiter(options);
export const byOrg = <A extends { org: string }>(given: () => A) =>
  createLimiter({ attrs: given, window, key: 'attr:org', limit: text });
export const byOrgLater = <A extends { org: string }>(given: () => Promise<A | undefined>) =>
  createLimiter({ attrs: given, window, key: 'attr:org', limit: text });
export const byAny = <A extends object>(given: () => A) => createLimiter({ attrs: given, ...named });
export const byUser = <A extends Attrs>(given: () => A) => createLimiter({ attrs: given, ...named });
export const byName = <K extends keyof Customer>(name: K) =>
  createLimiter({ attrs, window, limit: text, key: `attr:${name}` });
export const reload = <A>(given: Limiter<Subject, A>) => given.update([named]);

// The adapters.
declare function find(request: unknown): Promise<Customer | undefined>;
const right = { ...rule, key: 'attr:org' } as const;
const wrong = { ...rule, key: 'attr:orgs' } as const;
forExpress({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
forExpress({ attrs: (req) => find(req), rules: [wrong] });
forFetch({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
forFetch({ attrs: (req) => find(req), rules: [wrong] });
forHono({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
forHono({ attrs: (req) => find(req), rules: [wrong] });
forKoa({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
forKoa({ attrs: (req) => find(req), rules: [wrong] });
forNode({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
forNode({ attrs: (req) => find(req), rules: [wrong] });
RateLimitModule.forRoot({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
RateLimitModule.forRoot({ attrs: (req) => find(req), rules: [wrong] });
RateLimit({ attrs: (req) => find(req), rules: [right] });
// @ts-expect-error No such attribute.
RateLimit({ attrs: (req) => find(req), rules: [wrong] });
RateLimitModule.forRootAsync({ useFactory: () => ({ attrs: find, ...right }) });
// @ts-expect-error No such attribute.
RateLimitModule.forRootAsync({ useFactory: () => ({ attrs: find, ...wrong }) });
RateLimit([named]);
RateLimit(named);
forExpress({ attrs: find, overload: { key: 'attr:org', priority: { by: 'plan', values: {} } } });
// @ts-expect-error No such attribute.
forExpress({ attrs: find, overload: { key: 'attr:orgs' } });
// @ts-expect-error No such attribute.
forExpress({ attrs: find, limiter, overload: { priority: { by: 'plans', values: {} } } });
forExpress({ limiter, overload: { key: 'attr:org' } });
forExpress({ limiter: createLimiter(named), attrs: find });
export const mount = <A extends object>(options: RateLimitOptions<A>) => forExpress(options);
