import type { Override } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type Admin, candidateKeys, partsOfKey } from 'rate-limiter-limiter/admin';
import type { Figures } from './figures/types';
import { withNames } from './naming';
import { overrideRow } from './override-row';
import type { Overrides } from './protocol';

const MOST_SHOWN = 100;
/** Listing holds up the process for longer the more there are, so a list of 100,000 is used for 20 seconds. */
const REUSE_MS_EACH = 0.2;

/** The overrides in force. */
export class OverrideList {
  private latest: { all: Override[]; untilMs: number } | undefined;

  constructor(
    private readonly admin: Admin,
    private readonly figures: Figures,
  ) {}

  outdate(): void {
    this.latest = undefined;
  }

  async read(search: string): Promise<Overrides> {
    const all = await this.list();
    const matched = search === '' ? all : all.filter(await this.matcherOf(search));
    // Those for all clients matter most, and there is at most one for each rule.
    const shown = [
      ...matched.filter(({ key }) => key === null),
      ...matched.filter(({ key }) => key !== null),
    ].slice(0, MOST_SHOWN);
    const rows = await withNames(
      this.admin,
      this.figures,
      shown.map((each) => overrideRow(this.admin, each)),
    );
    return { total: all.length, matched: matched.length, rows, byRule: this.byRule(all) };
  }

  private async list(): Promise<Override[]> {
    if (this.latest !== undefined && platform.clock.nowMs() < this.latest.untilMs) return this.latest.all;
    const all = await this.admin.overrides();
    this.latest = { all, untilMs: platform.clock.nowMs() + all.length * REUSE_MS_EACH };
    return all;
  }

  /** A secret is found by its hash, and a name by the keys of its recent requests. */
  private async matcherOf(search: string): Promise<(override: Override) => boolean> {
    const { admin } = this;
    const wanted = search.toLowerCase();
    const typed = admin.rules().flatMap(({ keyParts }) => candidateKeys(search, keyParts, admin.keyOptions));
    const named = (await this.figures.seen()).sightings.filter(({ label }) =>
      label?.toLowerCase().includes(wanted),
    );
    const keys = new Set([...typed, ...named.flatMap(({ counters }) => counters)].map(({ key }) => key));
    const has = (text: string | null): boolean => text?.toLowerCase().includes(wanted) === true;
    const hasKey = (key: string): boolean =>
      keys.has(key) || has(key) || partsOfKey(key).some((part) => keys.has(part));
    return ({ rule, key, note }) => has(rule) || has(note) || (key !== null && hasKey(key));
  }

  private byRule(all: readonly Override[]): Overrides['byRule'] {
    const byRule = new Map<string, Overrides['byRule'][number]>();
    for (const { name } of this.admin.rules()) byRule.set(name, { rule: name, clients: 0 });
    for (const override of all) {
      const entry = byRule.get(override.rule);
      if (entry === undefined) continue;
      if (override.key === null) entry.allClients = overrideRow(this.admin, override);
      else entry.clients++;
    }
    return [...byRule.values()];
  }
}
