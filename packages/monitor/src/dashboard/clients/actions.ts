import { hostname } from 'node:os';
import { RateLimiterError } from 'rate-limiter-core';
import { readDuration } from 'rate-limiter-core/options';
import type { Admin } from 'rate-limiter-limiter/admin';
import { formatDuration, formatLimit, roughly } from 'rate-limiter-report/format';
import type { Change, OverrideTarget, SetOverride } from '../protocol';
import type { Inspection, Inspector } from './look-up';
import { whomItCovers } from './rows';
import { coverageOf } from './stored';
import type { Client, Report } from './types';
import { refusalOf, refuses } from './verdict';
import { sentences } from './words';

function unchanged(why: string): Report {
  return { tone: 'delayed', text: `Nothing changed. ${why}` };
}

function unconfirmed(error: unknown, action: string, effect: string, tone: Report['tone']): Report {
  if ((error as RateLimiterError | undefined)?.code !== 'STORE_UNAVAILABLE') throw error;
  return {
    tone,
    text: `The store did not confirm the ${action}. ${effect} Repeat it once the store is back. The store's error: ${(error as Error).message}`,
    afterRecovery: `The store is back. It did not confirm the ${action} during the outage, so check the client and repeat the ${action} if it is still needed.`,
  };
}

/** Each action changes one counter. It takes a stored key and never typed text, so it cannot store a secret. */
export class Actions {
  constructor(
    private readonly admin: Admin,
    private readonly inspector: Inspector,
  ) {}

  async change(change: Change): Promise<Report> {
    const { action, rule, key, client = { rule, key } } = change;
    const info = this.admin.rule(rule);
    const durationMs = action === 'block' ? readDuration(change.duration) : 0;
    if (durationMs === undefined)
      throw new RateLimiterError('INVALID_ARGUMENT', "A block needs a duration such as '1h'.");
    const before = await this.inspector.inspect({ rule, key });
    const row = before.rows.find((each) => each.rule === rule && each.key === key);
    const { blockedMs = 0, used } = row ?? {};
    const isDown = before.readings.some(({ storeDown }) => storeDown);
    if (action === 'block') {
      if (info.shadow) return unchanged('A shadow rule refuses nobody, so no block was set.');
      // A hashed key does not show its address, but the text that was looked up may.
      const isHashedAddress = key.startsWith('~h:') && info.keyParts.join() === 'ip';
      const { list } = isHashedAddress ? await this.inspector.inspect(client) : before;
      if (list === 'exempt')
        return unchanged('This address is on the exempt list, so a block would not refuse it.');
      if (list === 'deny') return unchanged('This address is on the deny list, so it is already refused.');
    }
    if (action === 'unblock' && blockedMs === 0 && !isDown)
      return this.withWhatRefuses(unchanged(`There is no block under "${rule}".`), client);

    try {
      await this.admin[action]({ rule, key }, durationMs);
    } catch (error) {
      const effect = ['allow', 'refuse'].includes(info.onStoreError)
        ? 'It has no effect now, because this rule keeps no counts or blocks in an outage.'
        : `It holds only on this process (pid ${process.pid} on ${hostname()}), and only until the store is back.`;
      return unconfirmed(error, action, effect, 'delayed');
    }

    const whom = whomItCovers(info, key);
    if (action === 'block') {
      const match = coverageOf(info.definition);
      const text = sentences(
        `Blocked ${whom} for ${formatDuration(durationMs)} under "${rule}"${match ? ` (${match})` : ''}.`,
        blockedMs > durationMs && `This replaces a block that had ${roughly(blockedMs)} left.`,
      );
      return { tone: 'good', text };
    }
    // A counter with no usage may still hold an overdraft or past lockouts, so it is reset all the same.
    const text = sentences(
      action === 'reset' &&
        (used === 0
          ? `Nothing was counted under "${rule}".`
          : `The count under "${rule}" starts again from zero, for ${whom}.`),
      (blockedMs > 0 || action === 'unblock') &&
        `The block under "${rule}" is lifted${action === 'unblock' ? ', and the counts are kept' : ''}.`,
      action === 'unblock' &&
        this.admin.store.otherRegions.length > 0 &&
        'Other regions keep their block. Unblock there too, or use Reset, which reaches every region.',
    );
    return this.withWhatRefuses({ tone: 'good', text }, client);
  }

  async setOverride({ client, rule, key, limit, burst, duration, note }: SetOverride): Promise<Report> {
    const info = this.admin.rule(rule);
    const before = client && (await this.inspector.inspect(client));
    if (before && 'text' in client && note?.includes(client.text) && !shows(before, client.text)) {
      const why =
        'The note repeats what you looked up, which may be a secret, and every operator can read notes.';
      return { ...unchanged(why), tone: 'refused' };
    }
    const old = this.admin.overrideOf({ rule, key });
    try {
      await this.admin.setOverride({ rule, key }, { limit, burst, duration, note });
    } catch (error) {
      return unconfirmed(error, 'override', 'The limits in force may be as before.', 'refused');
    }
    const end =
      duration === undefined
        ? 'until the override is removed'
        : `for ${formatDuration(readDuration(duration)!)}`;
    const text = sentences(
      `The limit of "${rule}" is ${formatLimit(limit)} for ${key === null ? 'all clients' : whomItCovers(info, key)}, ${end}.`,
      old?.key === key && `This replaces an override of ${formatLimit(old.limit)}.`,
      key === null && !info.global && 'A client that has an override of its own keeps it.',
      info.shadow && 'This is a shadow rule, so it still refuses nobody.',
      before?.list === 'exempt' && 'The address is on the exempt list, so no limit applies to it.',
    );
    return this.withWhatRefuses({ tone: 'good', text }, client);
  }

  async removeOverride({ rule, key }: OverrideTarget, client: Client | undefined): Promise<Report> {
    try {
      if (!(await this.admin.removeOverride({ rule, key })))
        return unchanged('That override had already ended or been removed.');
    } catch (error) {
      return unconfirmed(error, 'removal', 'The limits in force may be as before.', 'refused');
    }
    const next = this.admin.overrideOf({ rule, key });
    const limit =
      next === undefined
        ? 'The configured limit'
        : `The override for all clients, ${formatLimit(next.limit)},`;
    const text = `The override of "${rule}" is removed. ${limit} applies again.`;
    return this.withWhatRefuses({ tone: 'good', text }, client);
  }

  /** An operator who lets a client in needs to know if it still cannot get in. */
  private async withWhatRefuses(report: Report, client: Client | undefined): Promise<Report> {
    if (client === undefined) return report;
    const { readings, list, seen } = await this.inspector.inspect(client);
    const refusal = list === undefined && refusalOf(readings);
    const warning = sentences(
      list === 'deny' && 'The address is still refused, because it is on the deny list.',
      refusal && `${seen.length > 1 ? 'A client here' : 'The client'} is still refused ${refusal}`,
      refusal &&
        readings.some(
          (each) => refuses(each) && each.stored.state === 'refused' && each.rule.blocksOnRefusal,
        ) &&
        'A request before then starts a new block. Reset the counter to prevent that.',
    );
    return warning ? { tone: 'delayed', text: `${report.text} ${warning}` } : report;
  }
}

/** Whether the page shows this text anyway, as a key or a name. */
function shows({ rows }: Inspection, text: string): boolean {
  return rows.some(({ key, label }) => `${key}\n${label}`.toLowerCase().includes(text.toLowerCase()));
}
