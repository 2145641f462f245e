import * as z from 'zod/mini';
import type { Notify, StoreContract, StoreRule, Timeout } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';

// docs/formats.md gives the format.
const SPACE = 'definitions';
const FORMAT = 1;
const MOST_DEFINITIONS = 8;
const LIFE_MS = 3_600_000;

const FIRST_CHECK_MS = 1000;
const LONGEST_GAP_MS = 60_000;
/** A shorter window erases the counts of a longer one, even if both are in use only for a moment. */
const WINDOWS_MAY_DIFFER_MS = 2000;
/** Two limits on one count do no harm while a deploy replaces one with the other. */
const LIMITS_MAY_DIFFER_MS = 3_600_000;

const entrySchema = z.object({ window: z.string(), limit: z.string(), usedAt: z.number() });
const documentSchema = z.object({ format: z.number(), definitions: z.catch(z.array(entrySchema), []) });

type Entry = z.output<typeof entrySchema>;

/** Times are the store's. */
interface Watch {
  readonly startMs: number;
  dueMs: number;
  checkedMs: number | undefined;
  /** Since when another window, or another limit, has been in use beside ours. */
  otherWindowSinceMs: number | undefined;
  otherLimitSinceMs: number | undefined;
}

function parse(text: string | undefined): z.output<typeof documentSchema> {
  try {
    return documentSchema.parse(JSON.parse(text!));
  } catch {
    return { format: FORMAT, definitions: [] };
  }
}

/**
 * Warns when another process counts under one of our rules' names with another definition. Decisions set off each
 * check, so an idle process makes none, and no request waits for one.
 */
export class DefinitionCheck {
  private readonly watches = new WeakMap<StoreRule, Watch>();
  private readonly running = new Set<Promise<void>>();
  private readonly warned = new Set<string>();
  private closed = false;

  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly notify: Notify,
  ) {}

  noteDecision(rule: StoreRule, nowMs: number): void {
    const watch = this.watches.get(rule);
    if (watch === undefined) {
      // A reservation's rule is ours, and has no definition to compare.
      if (rule.definition === undefined) return;
      const unchecked = { checkedMs: undefined, otherWindowSinceMs: undefined, otherLimitSinceMs: undefined };
      this.watches.set(rule, { startMs: nowMs, dueMs: nowMs + FIRST_CHECK_MS, ...unchecked });
    } else if (nowMs >= watch.dueMs && !this.closed) this.start(rule, watch, nowMs);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.running);
  }

  private start(rule: StoreRule, watch: Watch, nowMs: number): void {
    watch.dueMs = Infinity;
    // An outage is reported by the decisions that it affects.
    const check = platform
      .outsideRequest(() => this.check(rule, watch))
      .catch(() => undefined)
      .finally(() => {
        watch.dueMs = nowMs + Math.min(nowMs - watch.startMs, LONGEST_GAP_MS);
        this.running.delete(check);
      });
    this.running.add(check);
  }

  /** Of two writes at one moment, one is lost. Its process writes again at its next check. */
  private async check(rule: StoreRule, watch: Watch): Promise<void> {
    const { documents } = this.store;
    const own = rule.definition!;
    const name = `${rule.algorithm} ${rule.name}`;
    const { texts, nowMs } = await documents.read(SPACE, [name], this.timeout);
    const { format, definitions } = parse(texts[0]);
    if (format !== FORMAT) return;
    const others = definitions.filter(
      ({ window, limit, usedAt }) =>
        (window !== own.window || limit !== own.limit) && usedAt > nowMs - LIFE_MS,
    );
    this.compare(rule, watch, others, nowMs);
    const text = JSON.stringify({
      format,
      definitions: [{ ...own, usedAt: nowMs }, ...others].slice(0, MOST_DEFINITIONS),
    });
    await documents.write(SPACE, [{ name, text, lifeMs: LIFE_MS }], this.timeout);
  }

  private compare(rule: StoreRule, watch: Watch, others: readonly Entry[], nowMs: number): void {
    const { checkedMs = Infinity } = watch;
    watch.checkedMs = nowMs;
    if (others.length === 0) watch.otherWindowSinceMs = watch.otherLimitSinceMs = undefined;
    // One that was last used before our previous check may belong to a process that has ended.
    for (const other of others.filter(({ usedAt }) => usedAt >= checkedMs)) {
      const lasts =
        other.window === rule.definition!.window
          ? nowMs - (watch.otherLimitSinceMs ??= nowMs) >= LIMITS_MAY_DIFFER_MS
          : nowMs - (watch.otherWindowSinceMs ??= nowMs) >= WINDOWS_MAY_DIFFER_MS;
      if (lasts) this.warn(rule, other);
    }
  }

  private warn({ name, definition }: StoreRule, other: Entry): void {
    if (this.warned.has(name)) return;
    this.warned.add(name);
    const inWords = ({ limit, window }: Omit<Entry, 'usedAt'>): string =>
      JSON.stringify(`${limit} per ${window}`);
    const message =
      `Rule ${JSON.stringify(name)} is ${inWords(definition!)} here, but ${inWords(other)} in another process on ` +
      'the same store. They share one count, so neither limit holds. Give each service its own rule "name", or its ' +
      'own "prefix" or "table".';
    this.notify('warning', { code: 'RULE_CONFLICT', message });
  }
}
