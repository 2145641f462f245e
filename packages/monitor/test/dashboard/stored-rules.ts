import type { Store } from 'rate-limiter-kit';
import { RulesArchive } from 'rate-limiter-rules/internal';
import type { StoreContract } from '../../../core/src/store';

export const rulesText = (limit: number) => `rules: [{ name: api, limit: ${limit}, window: 1h }]`;

/** A limiter without `overrides` cannot take this. */
export const NEEDS_OVERRIDES = 'rules: [{ name: api, limit: unlimited, window: 1h, blockFor: 1m }]';

export const push = (store: Store, text: string, author = 'ops', note?: string) =>
  new RulesArchive((store as StoreContract).documents, 'api').push(text, { author, note });
