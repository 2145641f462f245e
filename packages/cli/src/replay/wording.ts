import { attrNamedBy, type ParsedRule } from 'rate-limiter-core/rules';
import { durationText } from '../duration';
import type { NamedRule } from '../named-rules';
import { counted, figure } from '../numbers';
import type { Count, RefusedClients } from './report';

export function countText({ count, approximate }: Count): string {
  return `${approximate ? '~' : ''}${figure(count)}`;
}

export function percentText(share: number): string {
  return `${(share * 100).toFixed(share > 0 && share < 0.001 ? 4 : 1)}%`;
}

export function listText(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** In UTC, to the second. */
export function timeText(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, -5).replace('T', ' ');
}

/** Says whether a list of refused clients is whole. */
export function listedText({ clients, total }: RefusedClients): string {
  if (total.count <= clients.length && !total.approximate)
    return `${counted(clients.length, 'client')}, with none left out.`;
  const doubt = total.approximate
    ? ' There were too many to follow, so counts may be low and first times late.'
    : '';
  return `The ${figure(clients.length)} most refused of ${countText(total)} clients.${doubt}`;
}

/** Such as `POST /login where plan is free`. It is empty for a rule that applies to every request. */
function matchText({ match }: ParsedRule): string {
  if (typeof match !== 'object') return '';
  const anyOf = (values: unknown): string =>
    [values]
      .flat()
      .map((value) => String(value ?? 'absent'))
      .join(' or ');
  const target = [match.method ?? [], match.path ?? []].map(anyOf).filter(Boolean).join(' ');
  const conditions = Object.entries(match.attrs ?? {}).map(([name, values]) => `${name} is ${anyOf(values)}`);
  return conditions.length === 0 ? target : `${target || 'requests'} where ${conditions.join(' and ')}`;
}

export function unmatchedWarning(rule: NamedRule): string {
  const match = matchText(rule);
  const advice = match && ` Check its match (${match}) against the log.`;
  return `Rule "${rule.name}" matched no request, so the log says nothing about it.${advice}`;
}

function allowanceText({ limit, window, key = 'ip' }: ParsedRule): string {
  const by = typeof limit === 'object' ? limit.by : attrNamedBy(limit);
  const fixed = typeof limit === 'number' ? figure(limit) : 'unlimited';
  const amount = by === undefined ? fixed : `a limit by ${by}`;
  const span = typeof window === 'number' ? durationText(window) : String(window);
  return `${amount} per ${span}${key === 'global' ? ' in all' : ` by ${[key].flat().join(' and ')}`}`;
}

export function summaryOf(rule: ParsedRule): string {
  const { count = 'all', soft, blockFor, lockout } = rule;
  const match = matchText(rule);
  return [
    allowanceText(rule),
    match && `for ${match}`,
    typeof count === 'string' && count !== 'all' && `counting ${count} responses`,
    soft && `with a soft limit of ${figure(soft.limit)} more per ${durationText(soft.window)}`,
    blockFor && `blocking for ${durationText(blockFor)}`,
    lockout && `locking out for ${[lockout].flat().map(durationText).join(' then ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}
