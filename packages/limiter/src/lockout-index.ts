import { type Amendment, type AmendResult, RecentMap, type StoreRule } from 'rate-limiter-core';
import { markerRule, Stage } from 'rate-limiter-core/kernel';
import { digest } from 'rate-limiter-core/keys';

/** Enough for the logins in flight, whose failures may start a lockout. */
const MOST_HASHED_KEYS = 20_000;

export function indexRuleOf(rule: StoreRule): StoreRule {
  return markerRule(rule, 'locked out');
}

/**
 * Under `hashKeys: true`, a combined key does not show its parts. So its lockout comes with a marker, which is blocked
 * for as long, and whose key lists the stored key and a digest of each part.
 */
export class LockoutIndex extends Stage {
  private readonly textByKey = new RecentMap<string, string>(MOST_HASHED_KEYS);

  readonly noteCombinedKey = (key: string, text: string): void => void this.textByKey.set(key, text);

  override async amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    const results = await this.next.amend(amendments);
    const markers = this.markersFor(amendments, results);
    // A lockout that has no marker still ends on time.
    if (markers.length > 0) this.next.amend(markers).catch(() => undefined);
    return results;
  }

  /** The markers for the blocks that these amendments found. */
  private markersFor(amendments: readonly Amendment[], results: readonly AmendResult[]): Amendment[] {
    return amendments.flatMap(({ action, charge: { rule, key } }, i) => {
      const { blockedMs } = results[i]!;
      const text = action === 'confirm' && blockedMs > 0 ? this.textByKey.get(key) : undefined;
      if (text === undefined) return [];
      const parts = (JSON.parse(text) as string[]).map((part) => digest(part));
      const marker = { rule: indexRuleOf(rule), key: JSON.stringify([key, ...parts]) };
      return { action: 'block', charge: marker, amount: blockedMs };
    });
  }
}
