import { show } from '../options/validate';
import { MAX_LIMIT, readLimit, readWhole, wholeAdvice } from '../options/values';
import { attrNamedBy, FieldReader, isAbsent, type Source, type WarnOnce } from './field-reader';
import type { ParsedRule } from './schema';

const ADVICE = wholeAdvice(0, MAX_LIMIT);

/** A request's cost. There is none if it should come from an attribute, and that is missing or bad. */
export function compileCost(
  rule: string,
  cost: NonNullable<ParsedRule['cost']>,
  warnOnce: WarnOnce | undefined,
): Source<number | undefined> {
  if (typeof cost === 'number') return () => cost;
  if (typeof cost === 'string') return fromAttr(rule, attrNamedBy(cost)!, warnOnce);
  return new FieldReader(
    rule,
    'cost',
    (value) => readWhole(value, 0, MAX_LIMIT),
    () => ADVICE,
  ).call(cost);
}

/** The value is often the client's own, such as `max_tokens`, so no value may throw or make a request free. */
function fromAttr(rule: string, attr: string, warnOnce: WarnOnce | undefined): Source<number | undefined> {
  const source = `Rule ${JSON.stringify(rule)} takes its "cost" from the attribute "${attr}"`;
  return ({ attrs }) => {
    const given = attrs[attr];
    const cost = readLimit(given);
    // A cost of 0 fits even a budget that is spent.
    if (typeof cost === 'number') return Math.max(1, cost);
    if (isAbsent(given)) {
      const message =
        `${source}. A request came without it, so the rule refuses it. Give the attribute a default in "attrs", ` +
        'or leave such requests out with "match".';
      warnOnce?.(rule, 'cost', 'ATTRIBUTE_MISSING', message);
    } else {
      const message = `${source}, which ${ADVICE}. A request came with ${show(given)}, so the rule refuses it.`;
      warnOnce?.(rule, 'bad cost', 'COST_INVALID', message);
    }
    return undefined;
  };
}
