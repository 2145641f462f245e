import { isIP } from 'node:net';
import type { Override } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import type { OverrideTerms } from 'rate-limiter-limiter/admin';
import { formatDuration, formatLimit } from 'rate-limiter-report/format';
import { Failure, UsageError } from '../failure';
import { type Io, printableJson, say, table } from '../terminal';
import { keyUnder } from './key';
import { knownRule, type Place } from './known-rules';

function isoTime(atMs: number): string {
  return new Date(atMs).toISOString().replace(/\.\d+/, '');
}

function clientText(key: string | null): string {
  return key ?? 'all clients';
}

export async function set(
  io: Io,
  place: Place,
  name: string,
  subject: string | undefined,
  terms: OverrideTerms,
): Promise<void> {
  const rule = await knownRule(place, name);
  if (terms.burst !== null && !traitsOf(rule.algorithm).ownFields.includes('burst'))
    throw new UsageError(`Rule "${name}" uses ${rule.algorithm}, which has no burst. Leave out --burst.`);
  const key = subject === undefined ? null : keyUnder(rule, subject);
  await place.admin.setOverride(name, key, terms);

  const burst = terms.burst === null ? '' : ` with a burst of ${formatLimit(terms.burst)}`;
  const span =
    terms.durationMs === undefined ? 'until it is removed' : `for ${formatDuration(terms.durationMs)}`;
  say(
    io.stdout,
    `Set the limit of rule "${name}" to ${formatLimit(terms.limit)}${burst} for ${clientText(key)}, ${span}.`,
  );
  if (isIP(subject ?? '') && rule.key.join() !== 'ip')
    say(
      io.stderr,
      `This rule does not count by address. For that address's requests without a key, give "~ip:${subject}".`,
    );
  if (!rule.inUse)
    say(io.stderr, 'It has no effect until an app with this rule starts with the option overrides: true.');
}

export async function remove(io: Io, place: Place, name: string, subject: string | undefined): Promise<void> {
  // As listed, a key also removes an override whose rule is gone.
  const listed = (await place.admin.overrides()).find(
    ({ rule, key }) => rule === name && key === (subject ?? null),
  );
  const rule = listed === undefined ? await knownRule(place, name) : undefined;
  const key = rule === undefined || subject === undefined ? (subject ?? null) : keyUnder(rule, subject);
  if (!(await place.admin.removeOverride(name, key)))
    throw new Failure(
      `Nothing was removed, because rule "${name}" has no override for ${key === null ? 'all clients' : 'that subject'}.`,
    );
  say(io.stdout, `Removed the override of rule "${name}" for ${clientText(key)}.`);
}

function toJson(override: Override): object {
  const amount = (value: number | null): number | string | null => (value === Infinity ? 'unlimited' : value);
  return { ...override, limit: amount(override.limit), burst: amount(override.burst) };
}

export async function list(io: Io, place: Place, flags: { rule?: string; json?: true }): Promise<void> {
  const overrides = (await place.admin.overrides()).filter(
    ({ rule }) => flags.rule === undefined || rule === flags.rule,
  );
  // An empty list must not hide a misspelt rule.
  if (overrides.length === 0 && flags.rule !== undefined) await knownRule(place, flags.rule);
  const known = new Set((await place.admin.appRules()).map(({ name }) => name));
  for (const rule of new Set(overrides.map((override) => override.rule)))
    if (!known.has(rule)) say(io.stderr, `No app reads the overrides of rule "${rule}".`);
  const { name, scope } = place;
  // Nor must it hide a wrong prefix, table or database.
  if (overrides.length === 0 && known.size === 0)
    say(
      io.stderr,
      `No app has read overrides from ${name} ${scope}. Check that this is the app's store, and that the app has the option overrides: true.`,
    );

  if (flags.json) return void io.stdout.write(printableJson(overrides.map(toJson)));
  if (overrides.length === 0) return say(io.stdout, `No override is in force in ${name} ${scope}.`);
  const rows = overrides.map(({ rule, key, limit, burst, expiresAt, note }) => [
    rule,
    key ?? '(all clients)',
    formatLimit(limit),
    burst === null ? '-' : formatLimit(burst),
    expiresAt === null ? 'never' : isoTime(expiresAt),
    note ?? '',
  ]);
  io.stdout.write(table(['Rule', 'Key', 'Limit', 'Burst', 'Ends', 'Note'], rows));
}
