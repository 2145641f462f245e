import type { Decision } from 'rate-limiter-core';
import { FrequentKeys, type Sighting } from './frequent-keys';
import type { Ranking, Rankings } from './protocol';

const GENERATION_MS = 1_800_000;
const ROWS = 10;

class Generation {
  readonly heaviest = new FrequentKeys();
  readonly refused = new FrequentKeys();
  readonly shadow = new FrequentKeys();

  constructor(readonly startMs: number) {}
}

function rank(tables: readonly FrequentKeys[], ignored: ReadonlySet<string>): Ranking {
  const rows = tables
    .flatMap((table) => table.all())
    .filter(({ latest }) => !ignored.has(latest.rule))
    .map(({ latest: { rule, key } }) => ({
      rule,
      key,
      count: tables.reduce((sum, table) => sum + (table.get(rule, key)?.count ?? 0), 0),
    }))
    .sort((a, b) => b.count - a.count);
  // A client stands once, under the rule that counted it most.
  const best = new Map<string, Ranking['rows'][number]>();
  for (const row of rows) if (best.size < ROWS && !best.has(row.key)) best.set(row.key, row);
  return { rows: [...best.values()], approximate: tables.some((table) => table.approximate) };
}

/** Who sent the most, and who was refused the most, in this half hour and the one before. */
export class TopClients {
  private current: Generation;
  private previous: Generation;

  constructor(nowMs: number) {
    this.current = new Generation(nowMs);
    this.previous = new Generation(nowMs);
  }

  record({ results }: Decision, nowMs: number): void {
    const { heaviest, refused, shadow } = this.generationAt(nowMs);
    for (const result of results) {
      heaviest.add(result, nowMs);
      if (!result.allowed) (result.shadow ? shadow : refused).add(result, nowMs);
    }
  }

  /** `globalRules` have one key, which is no client. */
  read(globalRules: ReadonlySet<string>, nowMs: number): Rankings {
    const current = this.generationAt(nowMs);
    const { previous } = this;
    return {
      sinceMs: previous.startMs,
      heaviest: rank([previous.heaviest, current.heaviest], globalRules),
      refused: rank([previous.refused, current.refused], globalRules),
      shadow: rank([previous.shadow, current.shadow], globalRules),
    };
  }

  lastSeen(rule: string, key: string): Sighting | undefined {
    return this.current.heaviest.get(rule, key) ?? this.previous.heaviest.get(rule, key);
  }

  /** Drops what the key's last request said of its count, which a reset has made untrue. */
  outdate(rule: string, key: string): void {
    const sighting = this.lastSeen(rule, key);
    if (sighting === undefined) return;
    const { latest } = sighting;
    sighting.latest = { ...latest, remaining: latest.limit, resetAfterMs: 0 };
  }

  private generationAt(nowMs: number): Generation {
    const { current } = this;
    const passed = Math.floor((nowMs - current.startMs) / GENERATION_MS);
    if (passed < 1) return current;
    const startMs = current.startMs + passed * GENERATION_MS;
    this.previous = passed === 1 ? current : new Generation(startMs - GENERATION_MS);
    return (this.current = new Generation(startMs));
  }
}
