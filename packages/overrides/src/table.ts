import type { Override } from 'rate-limiter-core';
import { type Page, PAGE_COUNT } from './format';

export const EMPTY_PAGE: Page = { version: '', overrides: [] };

interface RuleOverrides {
  readonly byKey: Map<string, Override>;
  allClients: Override | undefined;
}

export function hasEnded({ expiresAt }: Override, nowMs: number): boolean {
  return expiresAt !== null && expiresAt <= nowMs;
}

/** One process's copy of the stored overrides: by page to follow the store, and by rule and key for requests. */
export class OverrideTable {
  readonly pages: Page[] = new Array<Page>(PAGE_COUNT).fill(EMPTY_PAGE);
  /** Those that have ended count too, until their page is next written. */
  size = 0;
  private readonly rules = new Map<string, RuleOverrides>();

  constructor(readonly now: () => number) {}

  /** The client's own override, else the rule's. */
  find(rule: string, key: string): Override | undefined {
    const ofRule = this.rules.get(rule);
    return ofRule && (this.inForce(ofRule.byKey.get(key)) ?? this.inForce(ofRule.allClients));
  }

  /** Those in force. */
  list(): Override[] {
    const nowMs = this.now();
    return this.pages.flatMap(({ overrides }) => overrides.filter((override) => !hasEnded(override, nowMs)));
  }

  replace(index: number, page: Page): void {
    const old = this.pages[index]!;
    for (const override of old.overrides) this.delete(override);
    for (const override of page.overrides) this.add(override);
    this.pages[index] = page;
    this.size += page.overrides.length - old.overrides.length;
  }

  private inForce(override: Override | undefined): Override | undefined {
    // Most requests have no override, and must not pay for reading the clock.
    if (override === undefined || override.expiresAt === null) return override;
    return hasEnded(override, this.now()) ? undefined : override;
  }

  private add(override: Override): void {
    let ofRule = this.rules.get(override.rule);
    if (ofRule === undefined)
      this.rules.set(override.rule, (ofRule = { byKey: new Map(), allClients: undefined }));
    if (override.key === null) ofRule.allClients = override;
    else ofRule.byKey.set(override.key, override);
  }

  private delete({ rule, key }: Override): void {
    const ofRule = this.rules.get(rule);
    if (ofRule === undefined) return;
    if (key === null) ofRule.allClients = undefined;
    else ofRule.byKey.delete(key);
    if (ofRule.allClients === undefined && ofRule.byKey.size === 0) this.rules.delete(rule);
  }
}
