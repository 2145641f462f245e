import { RateLimiterError } from '../errors';
import type { RequestContext } from '../keys/request-context';
import { adopt, after, type MaybePromise } from '../maybe-promise';
import { show } from '../options/validate';
import type { Attrs } from '../types';

/** Gives a field's value for one request. */
export type Source<T> = (context: RequestContext) => MaybePromise<T>;
export type Compute = (request: unknown, attrs: Attrs) => unknown;
/** Warns once for each rule and field. */
export type WarnOnce = (rule: string, option: string, code: string, message: string) => void;

/** The attribute that text such as 'attr:quota' names. */
export function attrNamedBy(field: unknown): string | undefined {
  return typeof field === 'string' && field.startsWith('attr:') ? field.slice('attr:'.length) : undefined;
}

/** The attributes that give a rule's limit, its periods or its cost. */
export function attrsOfLimit(
  rule: Partial<Record<'limit' | 'burst' | 'anchor' | 'timeZone' | 'cost', unknown>>,
): string[] {
  return [rule.limit, rule.burst, rule.anchor, rule.timeZone, rule.cost].flatMap(
    (field) => attrNamedBy(field) ?? [],
  );
}

export function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}

/**
 * Calls a rule's function to read the usage. It gives nothing if the function needs what the subject lacks: an
 * attribute, or the request in place of a bare key.
 */
export async function callIfKnown<T>(
  compute: Compute,
  { request, attrs, bare, partial }: RequestContext,
  check: (result: unknown) => T,
): Promise<T | undefined> {
  let lacksAttr = false;
  const watched = new Proxy(attrs, {
    get(target, name: string): unknown {
      lacksAttr ||= target[name] === undefined;
      return target[name];
    },
  });
  try {
    const value = check(await compute(request, watched));
    return partial && lacksAttr ? undefined : value;
  } catch (error) {
    if (bare || lacksAttr) return undefined;
    throw error;
  }
}

/** Checks what a function or an attribute gives for one field of one rule. */
export class FieldReader<T> {
  constructor(
    readonly rule: string,
    readonly option: string,
    private readonly read: (value: unknown) => T | undefined,
    private readonly advice: (value: unknown) => string,
  ) {}

  /** `attr` names the attribute that gave the value, unless a function did. */
  check(given: unknown, attr?: string): T {
    const value = this.read(given);
    if (value !== undefined) return value;
    const { option, rule } = this;
    const origin =
      attr === undefined ? `The result of "${option}"` : `The attribute "${attr}", which is the "${option}"`;
    const message = `${origin} in rule "${rule}"${attr === undefined ? '' : ','} ${this.advice(given)}; got ${show(given)}.`;
    throw new RateLimiterError('INVALID_RESULT', message, { option });
  }

  call(compute: Compute): Source<T> {
    const check = (result: unknown): T => this.check(result);
    return (context) => after(adopt(compute(context.request, context.attrs)), check);
  }
}
