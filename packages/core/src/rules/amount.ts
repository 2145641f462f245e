import type { RequestContext } from '../keys/request-context';
import { textOf } from '../keys/text';
import { show } from '../options/validate';
import { LIMIT_ADVICE, readLimit } from '../options/values';
import {
  attrNamedBy,
  callIfKnown,
  type Compute,
  FieldReader,
  isAbsent,
  type Source,
  type WarnOnce,
} from './field-reader';
import type { ParsedRule } from './schema';

/** A rule's `limit` or `burst`. Unlimited is Infinity. */
export interface Amount {
  readonly of: Source<number>;
  /** Gives nothing where the amount depends on attributes that the subject lacks. */
  readonly ifKnown: Source<number | undefined>;
  /** Whether the amount is 0 only because its attribute is absent. */
  readonly isMissing?: (context: RequestContext) => boolean;
}

function toNumber<T>(value: T | 'unlimited'): T | number {
  return value === 'unlimited' ? Infinity : value;
}

export function compileAmount(
  rule: string,
  option: 'limit' | 'burst',
  field: ParsedRule['limit'],
  warnOnce: WarnOnce | undefined,
): Amount {
  const reader = new FieldReader<number>(
    rule,
    option,
    (value) => toNumber(readLimit(value)),
    () => LIMIT_ADVICE,
  );
  if (typeof field === 'function') return fromFunction(field, reader);
  if (typeof field === 'object') return fromTable(field, reader, warnOnce);
  const attr = attrNamedBy(field);
  if (attr !== undefined) return fromAttr(attr, reader, warnOnce);
  const amount = toNumber(field) as number;
  return { of: () => amount, ifKnown: () => amount };
}

function fromTable(
  table: Extract<ParsedRule['limit'], { by: string }>,
  { rule, option }: FieldReader<number>,
  warnOnce: WarnOnce | undefined,
): Amount {
  const values = new Map(
    Object.entries(table.values).map(([name, value]) => [name, toNumber(value) as number]),
  );
  const otherwise = toNumber(table.default ?? Math.min(...values.values())) as number;
  let warns = table.default === undefined;
  const unlisted = (value: unknown): number => {
    if (!warns || isAbsent(value)) return otherwise;
    warns = false;
    const message =
      `The "${option}" table of rule ${JSON.stringify(rule)} does not list the ${table.by} ${show(value)}, so such ` +
      `requests get its lowest value, ${otherwise}. Letter case counts. List the value, or give the table a "default".`;
    warnOnce?.(rule, option, 'VALUE_NOT_LISTED', message);
    return otherwise;
  };
  const of = ({ attrs }: RequestContext): number =>
    values.get(textOf(attrs[table.by]) ?? '') ?? unlisted(attrs[table.by]);
  // A request without the attribute gets the default, but a partial subject may stand for a client that has one.
  const isKnown = ({ attrs, partial }: RequestContext): boolean =>
    attrs[table.by] !== undefined || (!partial && table.default !== undefined);
  return { of, ifKnown: (context) => (isKnown(context) ? of(context) : undefined) };
}

function fromAttr(attr: string, reader: FieldReader<number>, warnOnce: WarnOnce | undefined): Amount {
  const { rule, option } = reader;
  const ifKnown = ({ attrs }: RequestContext): number | undefined =>
    isAbsent(attrs[attr]) ? undefined : reader.check(attrs[attr], attr);
  const message =
    `Rule ${JSON.stringify(rule)} takes its "${option}" from the attribute "${attr}". A request came without it, so the ` +
    'rule refuses it as a limit of 0 does. If the rule is not meant for such requests, leave them out with "match". ' +
    'If it is, return the attribute from "attrs", or pass it in the subject as { attrs }.';
  const refuse = (): number => {
    warnOnce?.(rule, option, 'ATTRIBUTE_MISSING', message);
    return 0;
  };
  return {
    of: (context) => ifKnown(context) ?? refuse(),
    ifKnown,
    isMissing: ({ attrs }) => isAbsent(attrs[attr]),
  };
}

function fromFunction(compute: Compute, reader: FieldReader<number>): Amount {
  return {
    of: reader.call(compute),
    ifKnown: (context) => callIfKnown(compute, context, (result) => reader.check(result)),
  };
}
