import * as z from 'zod/mini';
import { type Override, RateLimiterError, type Subject } from 'rate-limiter-core';
import { type Kernel, readAttrs } from 'rate-limiter-core/kernel';
import { compileKey, type RequestContext } from 'rate-limiter-core/keys';
import {
  duration,
  faultOf,
  fields,
  LIMIT_ADVICE,
  parseWithMessages,
  readLimit,
} from 'rate-limiter-core/options';
import { type CompiledRule, ruleNamed } from 'rate-limiter-core/rules';
import type { Overrides } from './overrides';

export const LONGEST_NOTE = 500;
/** More than any rule makes of a request. */
const LONGEST_KEY = 4096;

const amount = z.pipe(
  z.unknown(),
  z.transform((input, context) => {
    const value = readLimit(input);
    if (value === undefined) context.issues.push({ code: 'custom', input, message: LIMIT_ADVICE });
    return value === 'unlimited' ? Infinity : value!;
  }),
);

const NOTE_ADVICE = `must be text of at most ${LONGEST_NOTE} characters`;
const targetShape = {
  rule: z.string("must be a rule's name"),
  subject: z.optional(z.unknown()),
  allClients: z.optional(z.boolean('must be true or false')),
};
const targetSchema = fields(targetShape);
const overrideSchema = fields({
  ...targetShape,
  limit: amount,
  burst: z.nullish(amount),
  duration: z.nullish(duration()),
  note: z.nullish(z.string(NOTE_ADVICE).check(z.maxLength(LONGEST_NOTE, NOTE_ADVICE))),
});

type OverrideTarget = z.output<typeof targetSchema>;

function invalid(option: string | undefined, message: string): RateLimiterError {
  return new RateLimiterError('INVALID_ARGUMENT', message, option === undefined ? {} : { option });
}

function readArgument<T>(schema: z.ZodMiniType<T>, given: unknown): T {
  const result = parseWithMessages(schema, given);
  if (result.success) return result.data;
  const { option, message } = faultOf(result.error, given).error;
  throw invalid(option, message);
}

function required(overrides: Overrides | undefined, call: string): Overrides {
  if (overrides !== undefined) return overrides;
  const message = `${call}() needs the option overrides: true. Set it in every process, since one without it reads no override.`;
  throw new RateLimiterError('MISSING_OPTION', message, { option: 'overrides' });
}

/** Has no context if the target is all clients. A forgotten variable must never change everyone's limit. */
function contextOf(kernel: Kernel, { subject, allClients }: OverrideTarget): RequestContext | undefined {
  if (allClients && subject !== undefined)
    throw invalid('subject', 'Give "subject" or allClients: true, not both.');
  if (allClients) return undefined;
  const text = (subject as { key?: unknown } | undefined)?.key ?? subject ?? '';
  if (typeof text === 'string' && text.trim() === '')
    throw invalid(
      'subject',
      '"subject" is missing or empty. To mean every client of the rule, pass allClients: true.',
    );
  const context = kernel.subjects.contextOf(subject as Subject);
  if ((context.storedKey?.length ?? 0) > LONGEST_KEY)
    throw invalid('subject', 'No rule makes so long a key.');
  return context;
}

/** Throws unless requests of that client can have the key that the subject gives. No message quotes the subject, which may be a secret. */
async function checkSubject(kernel: Kernel, rule: CompiledRule, context: RequestContext): Promise<void> {
  const refuse = (reason: string): never => {
    throw invalid('subject', `Rule ${JSON.stringify(rule.name)} ${reason}`);
  };
  const { key = 'ip' } = rule.definition;
  const parts = [key].flat();
  if (rule.global) refuse('counts all clients together, so it has no limit for one. Pass allClients: true.');
  if (context.storedKey !== undefined) return;
  if (context.text !== undefined) {
    if (parts.length > 1)
      refuse(
        'has a combined key, so one string names no client. Pass its parts, as in { ip, attrs: { user } }.',
      );
    // Without a framework, the default key takes any text.
    if (parts[0] === 'ip' && kernel.subjects.readers.size > 0 && context.address === undefined)
      refuse('counts by address, and the subject is not one address. For any other key, pass { key }.');
    return;
  }
  const unhashed = await compileKey(
    key,
    { ...kernel.settings, hashKeys: false, monitorKey: undefined },
    rule.name,
  )(context);
  if (/(^|"|~ip:)~unknown($|")/.test(unhashed))
    refuse('counts by something that the subject lacks. Pass the value itself, or add it to the subject.');
}

async function keyOf(kernel: Kernel, rule: CompiledRule, context: RequestContext): Promise<string> {
  await readAttrs(context, kernel.settings);
  await checkSubject(kernel, rule, context);
  return rule.key(context);
}

export async function setOverride(
  kernel: Kernel,
  enabled: Overrides | undefined,
  given: unknown,
): Promise<Override> {
  const overrides = required(enabled, 'override');
  const { limit, burst, duration: durationMs, note, ...target } = readArgument(overrideSchema, given);
  const rule = ruleNamed(kernel.activeRules.all, target.rule);
  const { algorithm, traits } = rule.stored;
  if (burst != null && !traits.ownFields.includes('burst'))
    throw invalid('burst', `Rule ${JSON.stringify(rule.name)} uses '${algorithm}', which has no "burst".`);
  const context = contextOf(kernel, target);
  const key = context === undefined ? null : await keyOf(kernel, rule, context);
  const terms = { limit, burst: burst ?? null, durationMs: durationMs ?? undefined, note: note || null };
  return { ...(await overrides.change({ rule: rule.name, key, terms }))! };
}

export async function removeOverride(
  kernel: Kernel,
  enabled: Overrides | undefined,
  given: unknown,
): Promise<boolean> {
  const overrides = required(enabled, 'removeOverride');
  const target = readArgument(targetSchema, given);
  const context = contextOf(kernel, target);
  const { all } = kernel.activeRules;
  // A rule that was renamed or removed leaves its overrides behind, and their listed keys must still remove them.
  const asListed = context === undefined || context.storedKey !== undefined;
  const key = asListed
    ? (context?.storedKey ?? null)
    : await keyOf(kernel, ruleNamed(all, target.rule), context);
  const removed = (await overrides.change({ rule: target.rule, key })) !== undefined;
  if (!removed) ruleNamed(all, target.rule);
  return removed;
}

/** The newest first. Those of a rule that another limiter of this process has are left out. */
export async function listOverrides(kernel: Kernel, enabled: Overrides | undefined): Promise<Override[]> {
  const all = await required(enabled, 'overrides').list();
  const own = new Set(kernel.activeRules.all.map(({ name }) => name));
  return all
    .filter(({ rule }) => own.has(rule) || !kernel.store.names.has(rule))
    .map((override) => ({ ...override }))
    .sort((a, b) => b.createdAt - a.createdAt);
}
