import { platform } from '../platform/platform';
import type { StoreRule } from '../store';
import type { ParsedRule } from './schema';

/** A table may be long, so only its hash is given. */
function textOf(field: ParsedRule['limit' | 'burst' | 'window']): string {
  if (typeof field === 'function') return 'computed';
  if (typeof field !== 'object') return String(field);
  return `table ${platform.hash('sha256', JSON.stringify(field), 'hex').slice(0, 8)}`;
}

/** What processes that share a rule's counts must agree on. */
export function definitionOf({ limit, burst, window, align }: ParsedRule): StoreRule['definition'] {
  return {
    window: `${textOf(window)}${typeof window === 'number' ? ' ms' : ''}${align === undefined ? '' : ', aligned'}`,
    limit: `${textOf(limit)}${burst === undefined ? '' : `, burst ${textOf(burst)}`}`,
  };
}
