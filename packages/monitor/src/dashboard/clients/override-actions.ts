import { readDuration } from 'rate-limiter-core/options';
import type { Admin } from 'rate-limiter-limiter/admin';
import { formatDuration, formatLimit } from 'rate-limiter-report/format';
import type { OverrideTarget, SetOverride } from '../protocol';
import { isOutage, sentences, stillRefused, unchanged } from './report';
import type { Resolver } from './resolve';
import type { Report } from './types';
import { refusing } from './verdict';

function unconfirmed(error: unknown): Report {
  if (!isOutage(error)) throw error;
  return {
    tone: 'refused',
    text: `The store did not confirm the change, so the limits in force may be as before. The store's error: ${error.message}`,
    afterRecovery:
      'The store is back. It did not confirm the change during the outage, so check the list of overrides and repeat the change if it is missing.',
  };
}

/** Sets and removes overrides. As the other actions do, they take stored keys and never typed text. */
export class OverrideActions {
  constructor(
    private readonly admin: Admin,
    private readonly resolver: Resolver,
  ) {}

  async set({ client, rule, key, limit, burst, duration, note }: SetOverride): Promise<Report> {
    const { shadow } = this.admin.rule(rule);
    const counters = key === null ? [] : [{ rule, key }];
    const before = client && (await this.resolver.resolve(client, counters));
    const rows = before?.readings.map(({ row }) => row) ?? [];
    if (client !== undefined && 'text' in client && note?.includes(client.text)) {
      const text = client.text.toLowerCase();
      if (!rows.some((row) => `${row.key}\n${row.label}`.toLowerCase().includes(text)))
        return {
          tone: 'refused',
          text: 'Nothing changed. The note repeats what you looked up, which may be a secret, and every operator can read notes.',
        };
    }
    const row = rows.find((each) => each.rule === rule && each.key === key);
    const old = this.admin.overrideOf({ rule, key });
    try {
      await this.admin.setOverride({ rule, key }, { limit, burst, duration, note });
    } catch (error) {
      return unconfirmed(error);
    }

    const end =
      duration === undefined
        ? 'until the override is removed'
        : `for ${formatDuration(readDuration(duration)!)}`;
    const caveats = sentences(
      shadow && 'This is a shadow rule, so it still refuses nobody.',
      before?.list === 'exempt' && 'The address is on the exempt list, so no limit applies to it.',
      row?.state === 'unused' &&
        `No such client has been seen lately, so it applies only to requests with exactly this ${row.by}.`,
      client !== undefined &&
        stillRefused(
          this.admin,
          await this.resolver.resolve(client, counters),
          refusing(rows).length === 0 ? 'now' : 'still',
        ),
    );
    const text = sentences(
      `The limit of "${rule}" is ${formatLimit(limit)} for ${key === null ? 'all clients' : 'this client'} ${end}.`,
      old?.key === key && `This replaces an override of ${formatLimit(old.limit)}.`,
      key === null && 'A client that has an override of its own keeps it.',
      caveats,
    );
    return { tone: caveats ? 'delayed' : 'good', text };
  }

  async remove({ rule, key }: OverrideTarget): Promise<Report> {
    try {
      if (!(await this.admin.removeOverride({ rule, key })))
        return unchanged('That override had already ended or been removed.');
    } catch (error) {
      return unconfirmed(error);
    }
    const next = this.admin.overrideOf({ rule, key });
    const limit =
      next === undefined
        ? 'The configured limit'
        : `The override for all clients, ${formatLimit(next.limit)},`;
    return { tone: 'good', text: `The override of "${rule}" is removed. ${limit} applies again.` };
  }
}
