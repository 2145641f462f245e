import { hostname } from 'node:os';
import { RateLimiterError } from 'rate-limiter-core';
import { readDuration } from 'rate-limiter-core/options';
import type { Admin } from 'rate-limiter-limiter/admin';
import { formatDuration, quoted, roughly } from 'rate-limiter-report/format';
import type { Change } from '../protocol';
import { isOutage, sentences, stillRefused, unchanged } from './report';
import type { Resolution, Resolver } from './resolve';
import type { CounterRow, Report } from './types';

type Rows = readonly CounterRow[];

const names = (rows: Rows): string => quoted(rows.map(({ rule }) => rule));

/** Resets, blocks and unblocks. They act on resolved counters and never on typed text, so they cannot store a secret. */
export class Actions {
  constructor(
    private readonly admin: Admin,
    private readonly resolver: Resolver,
  ) {}

  async run(change: Change): Promise<Report> {
    for (const { rule } of change.counters) this.admin.rule(rule);
    const before = await this.resolver.resolve(change.client, change.counters);
    const rows = before.readings
      .map(({ row }) => row)
      .filter(
        (row) =>
          (change.allOwn && row.relation === 'own') ||
          change.counters.some(({ rule, key }) => rule === row.rule && key === row.key),
      );
    if (change.action === 'block') return this.block(rows, before, change.duration);
    return change.action === 'reset' ? this.reset(rows, change) : this.unblock(rows, before, change);
  }

  private async block(chosen: Rows, { list }: Resolution, duration: string): Promise<Report> {
    const durationMs = readDuration(duration);
    if (durationMs === undefined)
      throw new RateLimiterError('INVALID_ARGUMENT', "A block needs a duration such as '1h'.");
    if (list === 'exempt')
      return unchanged(
        'This address is on the exempt list, so a block would not refuse it. Take it off that list first.',
      );
    if (list === 'deny') return unchanged('This address is on the deny list, so it is already refused.');
    const rows = chosen.filter(({ shadow }) => !shadow);
    const shadows = chosen.filter(({ shadow }) => shadow);
    const leftOut =
      shadows.length > 0 && `A shadow rule refuses nobody, so no block was set under ${names(shadows)}.`;
    if (rows.length === 0) return unchanged(leftOut || '');

    const failed = await this.amend('block', rows, durationMs);
    if (failed !== undefined) return failed;
    const unseen = rows.every(({ state }) => state === 'unused');
    const longerMs = Math.max(...rows.map(({ blockedMs }) => blockedMs));
    const kinds = [...new Set(rows.map(({ by }) => by))].join(' or ');
    const text = sentences(
      `Blocked for ${formatDuration(durationMs)} under ${names(rows)}.`,
      longerMs > durationMs && `This replaces a block that had ${roughly(longerMs)} left.`,
      rows.every(({ key }) => key.startsWith('~ip:'))
        ? 'It refuses only the requests from this address that send no key.'
        : unseen &&
            `No such client has been seen lately, so it refuses only requests with exactly this ${kinds}.`,
      rows.every(({ match }) => match !== undefined) &&
        `It covers only the requests that ${rows.length > 1 ? 'these rules apply to' : `the rule applies to (${rows[0]!.match})`}.`,
      leftOut,
    );
    return { tone: unseen ? 'delayed' : 'good', text };
  }

  private async unblock(chosen: Rows, { storeDown }: Resolution, change: Change): Promise<Report> {
    const rows = storeDown ? chosen : chosen.filter(({ blockedMs }) => blockedMs > 0);
    if (rows.length === 0)
      return this.withState(unchanged(`The client is not blocked under ${names(chosen)}.`), change);
    const failed = await this.amend('unblock', rows);
    if (failed !== undefined) return failed;
    const text = sentences(
      `The block under ${names(rows)} is lifted, and the counts are kept.`,
      this.admin.store.otherRegions.length > 0 &&
        'Other regions keep their block. Unblock there too, or use Reset, which reaches every region.',
    );
    return this.withState({ tone: 'good', text }, change);
  }

  private async reset(rows: Rows, change: Change): Promise<Report> {
    // A counter with no usage may still hold an overdraft or past lockouts, so each is reset.
    const failed = await this.amend('reset', rows);
    if (failed !== undefined) return failed;
    const blocked = rows.filter(({ blockedMs }) => blockedMs > 0);
    const counted = rows.filter(({ used, state }) => (used === undefined ? state !== 'unused' : used > 0));
    const text = sentences(
      counted.length > 0 && `The count under ${names(counted)} starts again from zero.`,
      blocked.length > 0 && `The block under ${names(blocked)} is lifted.`,
    );
    const report: Report = text
      ? { tone: 'good', text }
      : unchanged(`Nothing was counted or blocked under ${names(rows)}.`);
    return this.withState(report, change);
  }

  private async withState(report: Report, { client, counters }: Change): Promise<Report> {
    const warning = stillRefused(this.admin, await this.resolver.resolve(client, counters));
    return warning ? { tone: 'delayed', text: `${report.text} ${warning}` } : report;
  }

  /** Gives a report only if the store did not confirm the change. */
  private async amend(action: Change['action'], rows: Rows, durationMs = 0): Promise<Report | undefined> {
    const results = await Promise.allSettled(rows.map((row) => this.admin[action](row, durationMs)));
    const failed = rows.filter((_, i) => results[i]!.status === 'rejected');
    const error: unknown = results.find((result) => result.status === 'rejected')?.reason;
    if (failed.length === 0) return undefined;
    if (!isOutage(error)) throw error;

    const done = rows.filter((row) => !failed.includes(row));
    const text = sentences(
      `The store did not confirm the ${action} under ${names(failed)}.`,
      done.length > 0 && `It did under ${names(done)}.`,
      failed.some(({ rule }) => this.admin.rule(rule).countsInOutage)
        ? `The ${action} holds only on this process (pid ${process.pid} on ${hostname()}), and only until the store is back.`
        : 'It has no effect now, because onStoreError decides these requests without counts or blocks.',
      `Repeat it once the store is back. The store's error: ${error.message}`,
    );
    const afterRecovery = `The store is back. It did not confirm the ${action} under ${names(failed)} during the outage, so check the client and repeat the ${action} if it is still needed.`;
    return { tone: 'delayed', text, afterRecovery };
  }
}
