import * as z from 'zod/mini';
import { RateLimiterError } from '../errors';
import { platform } from '../platform/platform';

type Issue = z.core.$ZodIssue;

export interface Fault {
  readonly error: RateLimiterError;
  /** Where in the input, so that a file's reader can find the line. */
  readonly path: readonly PropertyKey[];
}

function isWrongKind(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === 'invalid_union') return issue.errors.flat().every(isWrongKind);
  return issue.code === 'invalid_type' || issue.message === 'must be a function';
}

/** Of a union's complaints, those of the branch that the value was meant for. */
function explain(issue: Issue): Issue[] {
  const meant =
    issue.code === 'invalid_union' ? issue.errors.find((branch) => !branch.every(isWrongKind)) : undefined;
  return meant?.flatMap((inner) => explain({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

/** In a URL, which may have been cut short before its "@", or in a client's settings. */
const PASSWORD = /(?<=:\/\/[^\s:/@]*:)(?:\S*(?=@)|(?!\d+[/'])[^\s']+)|(?<=\bpassword: ')(?:\\.|[^'])+/g;

export function show(value: unknown): string {
  return platform.inspect(value).replace(PASSWORD, '***').slice(0, 120);
}

export function faultOf(error: z.core.$ZodError, input: unknown): Fault {
  const issues = error.issues.flatMap(explain);
  // A misspelt name also shows as a missing one, and the spelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
  const option = path.findLast((step) => typeof step === 'string');
  const where = path.map((step, i) =>
    typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`,
  );
  const name = path.length > 0 ? JSON.stringify(where.join('')) : 'The options';
  const value = path.reduce<unknown>(
    (parent, step) => (parent as Record<PropertyKey, unknown>)?.[step],
    input,
  );
  const fault = (code: RateLimiterError['code'], message: string): Fault => ({
    path,
    error: new RateLimiterError(code, message, { option }),
  });

  if (issue.code === 'unrecognized_keys')
    return fault('UNKNOWN_OPTION', `Unknown option ${name}. ${issue.message}`);
  if (value === undefined && path.length > 0)
    return fault('MISSING_OPTION', `${name} is missing; it ${issue.message}.`);
  const code = issue.code === 'custom' && issue.params?.duplicate ? 'DUPLICATE_RULE' : 'INVALID_OPTION';
  return fault(code, `${name} ${issue.message}; got ${show(value)}.`);
}

const IN_ENGLISH = { error: z.locales.en().localeError };

/**
 * `safeParse`, for a caller that shows the messages. Every copy of zod in a process shares one configuration, which is
 * the app's, so the wording goes with each call.
 */
export function parseWithMessages<T>(
  schema: z.ZodMiniType<T>,
  input: unknown,
): z.core.util.SafeParseResult<T> {
  return schema.safeParse(input, IN_ENGLISH);
}

/** The checked and normalised input, or an error that names the option at fault. */
export function validate<T>(schema: z.ZodMiniType<T>, input: unknown): T {
  const result = parseWithMessages(schema, input);
  if (result.success) return result.data;
  throw faultOf(result.error, input).error;
}

export function refuseOnWorkers(option: 'overload' | 'watch' | 'storedRules' | 'store'): void {
  if (platform.worker)
    throw new RateLimiterError('INVALID_OPTION', platform.worker.refusals[option], { option });
}
