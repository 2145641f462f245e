import type { Override } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type Admin, partsOfKey } from 'rate-limiter-limiter/admin';
import { candidatesOfText } from './clients/candidates';
import type { Figures } from './figures/types';
import type { Labeller } from './labels';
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
    private readonly labelsOf: Labeller,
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
    const labels = await this.labelsOf(shown.flatMap(({ key }) => key ?? []));
    const rows = shown.map((override) => ({
      ...overrideRow(this.admin, override),
      label: override.key === null ? undefined : labels.get(override.key),
    }));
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
    const { counters, parts } = candidatesOfText(this.admin, search);
    const { clients } = await this.figures.findClients({ label: search });
    const keys = new Set(
      [...counters, ...clients.flatMap((client) => client.counters)].map(({ key }) => key),
    );
    const wanted = search.toLowerCase();
    const has = (text: string | null): boolean => text?.toLowerCase().includes(wanted) === true;
    const hasKey = (key: string): boolean =>
      keys.has(key) || has(key) || (parts.length > 0 && partsOfKey(key).some((part) => parts.includes(part)));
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
