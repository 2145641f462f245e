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
import { attrsOfTable, type Table, type TableValues, unlistedAmountOf } from './table';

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

type Level = ReadonlyMap<string, number | Level>;

function levelOf(values: TableValues): Level {
  return new Map(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'object' ? levelOf(value) : (toNumber(value) as number),
    ]),
  );
}

function fromTable(
  table: Table,
  { rule, option }: FieldReader<number>,
  warnOnce: WarnOnce | undefined,
): Amount {
  const by = attrsOfTable(table);
  const top = levelOf(table.values);
  const otherwise = toNumber(unlistedAmountOf(table)) as number;
  let warns = table.default === undefined;
  const unlisted = (attr: string, value: unknown): number => {
    if (!warns || isAbsent(value)) return otherwise;
    warns = false;
    const message =
      `The "${option}" table of rule ${JSON.stringify(rule)} does not list the ${attr} ${show(value)}, so such ` +
      `requests get its lowest value, ${otherwise}. Letter case counts. List the value, or give the table a "default".`;
    warnOnce?.(rule, option, 'VALUE_NOT_LISTED', message);
    return otherwise;
  };
  const of = ({ attrs }: RequestContext): number => {
    let found: number | Level = top;
    for (let depth = 0; typeof found !== 'number'; depth++) {
      const attr = by[depth]!;
      found = found.get(textOf(attrs[attr]) ?? '') ?? unlisted(attr, attrs[attr]);
    }
    return found;
  };
  const isKnown = ({ attrs, partial }: RequestContext): boolean => {
    // A request without the attribute gets the default, but a partial subject may stand for a client that has one.
    if (attrs[by[0]!] === undefined) return !partial && table.default !== undefined;
    let found: number | Level | undefined = top;
    for (let depth = 0; typeof found === 'object'; depth++) {
      const value = attrs[by[depth]!];
      if (value === undefined) return false;
      found = found.get(textOf(value) ?? '');
    }
    return true;
  };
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
