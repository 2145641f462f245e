import { formatLimit, roughly } from 'rate-limiter-report/format';
import type { OverrideRow } from '../clients/types';
import { badge, type Content, userText } from './elements';

export function overrideAmount({ limit, burst }: OverrideRow): string {
  return `${formatLimit(limit)}${burst === null ? '' : `, burst ${formatLimit(burst)}`}`;
}

/** Stands beside a limit that is not the configured one. */
export function overrideMark(override: OverrideRow): Content[] {
  const { key, endsInMs, note } = override;
  const end = endsInMs === null ? 'no end' : `ends in ${roughly(endsInMs)}`;
  return [
    badge('Overridden', 'delayed'),
    ` ${overrideAmount(override)} for ${key === null ? 'all clients' : 'this client'}, ${end}`,
    ...(note ? [' · ', userText(note)] : []),
  ];
}
