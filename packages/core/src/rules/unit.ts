import type { ParsedRule } from './schema';

export const REQUESTS = 'requests';

/** What a rule counts. */
export function unitOf({ unit, cost }: Pick<ParsedRule, 'unit' | 'cost'>): string {
  return unit ?? (cost === undefined ? REQUESTS : 'units');
}
