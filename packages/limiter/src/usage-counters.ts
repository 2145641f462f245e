import type { Charge } from 'rate-limiter-core';
import type { Kernel } from 'rate-limiter-core/kernel';
import { RequestContext, textOf } from 'rate-limiter-core/keys';
import {
  attrNamedBy,
  type CompiledRule,
  isAbsent,
  matchesClient,
  type ParsedRule,
  rowsOf,
  tablesOf,
} from 'rate-limiter-core/rules';

type Listed = Record<string, string>;

/** One of a subject's counters. `attrs` holds the listed values that it stands for. */
export interface UsageCounter {
  readonly charge: Charge;
  readonly limitKnown: boolean;
  readonly attrs?: Listed;
}

/** The values that a rule lists for an attribute of its key, leaving out the rows of other keys. */
function listedValues(rule: ParsedRule, attr: string, ownValues: ReadonlyMap<string, string>): string[] {
  const matched = typeof rule.match === 'object' ? rule.match.attrs?.[attr] : undefined;
  const values =
    matched !== undefined
      ? [matched].flat()
      : tablesOf(rule)
          .flatMap(rowsOf)
          .filter(({ path }) => path.every(([name, value]) => (ownValues.get(name) ?? value) === value))
          .flatMap(({ path }) => path.filter(([name]) => name === attr).map(([, value]) => value));
  return [...new Set(values.filter((value) => !isAbsent(value)).map(String))];
}

/** Each way to fill in the key's attributes that the subject lacks, with values that the rule lists. */
function completionsOf(rule: ParsedRule, { attrs }: RequestContext): Listed[] {
  const parts = [...new Set([rule.key ?? 'ip'].flat())].filter((part) => part !== 'global');
  const named = parts.flatMap((part) => attrNamedBy(part) ?? []);
  const lacking = named.filter((attr) => isAbsent(attrs[attr]));
  // With no part of the key that is the subject's own, the listed values are other clients.
  if (lacking.length === 0 || lacking.length === parts.length) return [];
  const own = new Map(
    named.filter((attr) => !lacking.includes(attr)).map((attr) => [attr, textOf(attrs[attr]) ?? '']),
  );
  return lacking.reduce<Listed[]>(
    (partial, attr) =>
      listedValues(rule, attr, own).flatMap((value) => partial.map((each) => ({ ...each, [attr]: value }))),
    [{}],
  );
}

/** The subject with more attributes. A key that it lacks throws, where a request's would fall back to the address. */
function completed(
  { request, reader, attrs, mustHaveAddress }: RequestContext,
  more: Listed,
): RequestContext {
  const context = new RequestContext(request, reader);
  // Spreading alone would lose the getters of a database's record.
  context.attrs = new Proxy(
    { ...attrs, ...more },
    { get: (_, name: string): unknown => (Object.hasOwn(more, name) ? more[name] : attrs[name]) },
  );
  context.mustHaveAddress = mustHaveAddress;
  context.onMissingKey = 'throw';
  return context;
}

/** A request's own path says only where the usage is served. One that a caller writes out picks rules. */
function picksRoute({ reader, request }: RequestContext): boolean {
  const { url, path, method } = request as Record<string, unknown>;
  return reader.readsSubjects === true && url === undefined && (path ?? method) !== undefined;
}

/** The counters of a subject, in the order of the rules. */
export async function countersOf(
  { activeRules, subjects }: Kernel,
  context: RequestContext,
): Promise<UsageCounter[]> {
  const { all, main } = activeRules;
  if (context.bare) return subjects.forEachRule(context, all, (rule, own) => rule.typicalCharge(own));

  const isPicked = picksRoute(context);
  const counterIfAny = async (rule: CompiledRule, more?: Listed): Promise<UsageCounter[]> => {
    const own = completed(context, more ?? {});
    try {
      const applies = isPicked
        ? (await main.matching(own)).includes(rule)
        : await matchesClient(rule.definition, own);
      return applies ? [{ ...(await rule.typicalCharge(own)), ...(more && { attrs: more }) }] : [];
    } catch {
      // The rule was written for other requests, and needs something that only they have, such as a body.
      return [];
    }
  };
  const matching = new Set(await main.matching(context));
  const found = new Map<CompiledRule, UsageCounter[]>();
  const rules = isPicked ? main.rules : all;
  for (const rule of rules) {
    const listed = await Promise.all(
      completionsOf(rule.definition, context).map((more) => counterIfAny(rule, more)),
    );
    const counters = listed.flat();
    if (counters.length === 0 && !isPicked && !matching.has(rule))
      counters.push(...(await counterIfAny(rule)));
    if (counters.length > 0) found.set(rule, counters);
  }
  const counters = await subjects.forEachRule(
    context,
    rules.filter((rule) => found.has(rule) || matching.has(rule)),
    async (rule, own) => found.get(rule) ?? [await rule.typicalCharge(own)],
  );
  return counters.flat();
}
