import type { CompiledRule, ParsedRule } from 'rate-limiter-core/rules';

export type NamedRule = ParsedRule & { readonly name: string };

/** A rule in force. */
export interface RuleInfo {
  readonly name: string;
  readonly definition: NamedRule;
  /** What it counts by. A function is `'computed'`. */
  readonly keyParts: readonly string[];
  readonly unit: string;
  readonly shadow: boolean;
  readonly global: boolean;
  /** Whether a refusal starts a block. */
  readonly blocksOnRefusal: boolean;
  /** What decides in an outage. Only under `'fallback'` and `'reconcile'` does a process keep counts and blocks. */
  readonly onStoreError: NonNullable<CompiledRule['stored']['onStoreError']>;
}

export function keyPartsOf({ key = 'ip' }: ParsedRule): string[] {
  return [key].flat().map((part) => (typeof part === 'string' ? part : 'computed'));
}

export function infoOf({ name, definition, global, stored }: CompiledRule): RuleInfo {
  const { shadow, blockMs, confirms, onStoreError = 'fallback' } = stored;
  return {
    name,
    definition,
    keyParts: keyPartsOf(definition),
    unit: stored.unit!,
    shadow,
    global,
    blocksOnRefusal: blockMs > 0 && !confirms,
    onStoreError,
  };
}
