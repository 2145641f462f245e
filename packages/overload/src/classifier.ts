import { adopt, after, mapAll, type MaybePromise, toError } from 'rate-limiter-core';
import { type Events, RuleWarnings } from 'rate-limiter-core/kernel';
import { compileKey, type KeySettings, type RequestContext, textOf } from 'rate-limiter-core/keys';
import { show } from 'rate-limiter-core/options';
import type { OverloadSettings } from './options';
import { type Claim, PRIORITIES, type Priority } from './priority';

/** A claim is needed only under overload, which is too late to learn that `key` or `priority` is wrong. */
const REQUESTS_TO_CHECK = 1000;
const UNKNOWN_CLIENT = '~unknown';

/** Tells whose a request is and how much it matters. A faulty callback gives a warning, and fails no request. */
export class Classifier {
  private readonly keyOf: (context: RequestContext) => MaybePromise<string>;
  private readonly priorityOf: (context: RequestContext) => MaybePromise<Priority>;
  private classified = 0;
  private sawAttribute = false;

  constructor(
    private readonly settings: OverloadSettings,
    keySettings: KeySettings,
    private readonly events: Events,
  ) {
    const { monitorKey } = new RuleWarnings(events, 'option');
    this.keyOf = compileKey(settings.key, { ...keySettings, monitorKey }, 'overload');
    this.priorityOf = this.compilePriority();
  }

  /** For a request that needs no claim. */
  check(context: RequestContext): void {
    if (this.classified < REQUESTS_TO_CHECK) void this.claimOf(context);
  }

  claimOf(context: RequestContext): MaybePromise<Claim> {
    const parts = [
      (): MaybePromise<string> => this.orElse('key', () => this.keyOf(context), UNKNOWN_CLIENT),
      (): MaybePromise<string> => this.orElse('priority', () => this.priorityOf(context), 'normal'),
    ];
    const found = mapAll(parts, (part) => part());
    if (++this.classified === REQUESTS_TO_CHECK) this.checkAttribute();
    return after(found, ([key, priority]) => ({ key: key!, priority: priority as Priority }));
  }

  private compilePriority(): (context: RequestContext) => MaybePromise<Priority> {
    const { priority } = this.settings;
    if (typeof priority === 'string') return () => priority;
    if (typeof priority === 'function')
      return ({ request, attrs }) => after(adopt(priority(request, attrs)), checkedPriority);
    const values = new Map(Object.entries(priority.values));
    return ({ attrs }) => {
      const value = textOf(attrs[priority.by]);
      if (value) this.sawAttribute = true;
      return values.get(value ?? '') ?? priority.default ?? 'normal';
    };
  }

  private checkAttribute(): void {
    const { priority } = this.settings;
    if (typeof priority !== 'object' || this.sawAttribute) return;
    this.events.warnOnce(
      'PRIORITY_NEVER_PRESENT',
      `The attribute "${priority.by}" of "overload.priority" was missing from all of the first 1,000 requests, so they all had the same priority. Check its spelling against what "attrs" returns, and that the limiter runs after authentication.`,
    );
  }

  private orElse(option: string, read: () => MaybePromise<string>, otherwise: string): MaybePromise<string> {
    const fail = (error: unknown): string => {
      const effect = option === 'key' ? 'count as one client' : "have the priority 'normal'";
      const message = `"overload.${option}" failed, so such requests ${effect}: ${toError(error).message}`;
      this.events.warnOnce(option === 'key' ? 'OVERLOAD_KEY_FAILED' : 'PRIORITY_FAILED', message);
      return otherwise;
    };
    try {
      const value = read();
      return value instanceof Promise ? value.catch(fail) : value;
    } catch (error) {
      return fail(error);
    }
  }
}

function checkedPriority(result: unknown): Priority {
  const priority = PRIORITIES.find((name) => name === (result ?? 'normal'));
  if (priority !== undefined) return priority;
  throw new Error(`Its result must be 'high', 'normal' or 'low'; got ${show(result)}.`);
}
