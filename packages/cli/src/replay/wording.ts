import type { NamedRule } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import { counted, formatCount } from 'rate-limiter-report/format';
import type { Count, RefusedClients } from './report';

export function countText({ count, approximate }: Count): string {
  return `${approximate ? '~' : ''}${formatCount(count)}`;
}

export function sizeText(bytes: number): string {
  return `${formatCount(Math.ceil(bytes / 100) / 10)} kB`;
}

/** Says whether a list of refused clients is whole. */
export function listedText({ clients, total }: RefusedClients): string {
  if (total.count <= clients.length && !total.approximate)
    return `${counted(clients.length, 'client')}, with none left out.`;
  const doubt = total.approximate
    ? ' There were too many to follow, so counts may be low and first times late.'
    : '';
  return `The ${formatCount(clients.length)} most refused of ${countText(total)} clients.${doubt}`;
}

export function unmatchedWarning(rule: NamedRule): string {
  const { match } = describeRule(rule);
  const advice = match === undefined ? '' : ` Check its match (${match}) against the log.`;
  return `Rule "${rule.name}" matched no request, so the log says nothing about it.${advice}`;
}
