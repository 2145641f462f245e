import { isIP } from 'node:net';
import type { Override } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import type { OverrideChange } from 'rate-limiter-overrides';
import { durationInWords } from '../duration';
import { Failure, UsageError } from '../failure';
import { figure } from '../numbers';
import { type Io, printableJson, say, table } from '../terminal';
import { keyUnder } from './key';
import type { StoredOverrides } from './stored-overrides';

function amountText(amount: number): string {
  return amount === Infinity ? 'unlimited' : figure(amount);
}

function timeText(atMs: number): string {
  return new Date(atMs).toISOString().replace(/\.\d+/, '');
}

function clientText(key: string | null): string {
  return key ?? 'all clients';
}

export async function set(
  io: Io,
  stored: StoredOverrides,
  name: string,
  subject: string | undefined,
  terms: NonNullable<OverrideChange['terms']>,
): Promise<void> {
  const rule = await stored.rule(name);
  if (terms.burst !== null && !traitsOf(rule.algorithm).ownFields.includes('burst'))
    throw new UsageError(`Rule "${name}" uses ${rule.algorithm}, which has no burst. Leave out --burst.`);
  const key = subject === undefined ? null : await keyUnder(rule, subject);
  await stored.overrides.change({ rule: name, key, terms });

  const burst = terms.burst === null ? '' : ` with a burst of ${amountText(terms.burst)}`;
  const span =
    terms.durationMs === undefined ? 'until it is removed' : `for ${durationInWords(terms.durationMs)}`;
  say(
    io.stdout,
    `Set the limit of rule "${name}" to ${amountText(terms.limit)}${burst} for ${clientText(key)}, ${span}.`,
  );
  if (isIP(subject ?? '') && rule.key.join() !== 'ip')
    say(
      io.stderr,
      `This rule does not count by address. For that address's requests without a key, give "~ip:${subject}".`,
    );
  if (!rule.inUse)
    say(io.stderr, 'It has no effect until an app with this rule starts with the option overrides: true.');
}

export async function remove(
  io: Io,
  stored: StoredOverrides,
  name: string,
  subject: string | undefined,
): Promise<void> {
  // As listed, a key also removes an override whose rule is gone.
  const listed = (await stored.overrides.list()).find(
    ({ rule, key }) => rule === name && key === (subject ?? null),
  );
  const rule = listed === undefined ? await stored.rule(name) : undefined;
  const key = rule === undefined || subject === undefined ? (subject ?? null) : await keyUnder(rule, subject);
  if ((await stored.overrides.change({ rule: name, key })) === undefined)
    throw new Failure(
      `Nothing was removed, because rule "${name}" has no override for ${key === null ? 'all clients' : 'that subject'}.`,
    );
  say(io.stdout, `Removed the override of rule "${name}" for ${clientText(key)}.`);
}

function toJson(override: Override): object {
  const amount = (value: number | null): number | string | null => (value === Infinity ? 'unlimited' : value);
  return { ...override, limit: amount(override.limit), burst: amount(override.burst) };
}

export async function list(
  io: Io,
  stored: StoredOverrides,
  flags: { rule?: string; json?: true },
): Promise<void> {
  const overrides = (await stored.overrides.list())
    .filter(({ rule }) => flags.rule === undefined || rule === flags.rule)
    .sort((a, b) => b.createdAt - a.createdAt);
  // An empty list must not hide a misspelt rule.
  if (overrides.length === 0 && flags.rule !== undefined) await stored.rule(flags.rule);
  const known = new Set((await stored.appRules()).map(({ name }) => name));
  for (const rule of new Set(overrides.map((override) => override.rule)))
    if (!known.has(rule)) say(io.stderr, `No app reads the overrides of rule "${rule}".`);
  const { name, scope } = stored.connection;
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
    amountText(limit),
    burst === null ? '-' : amountText(burst),
    expiresAt === null ? 'never' : timeText(expiresAt),
    note ?? '',
  ]);
  io.stdout.write(table(['Rule', 'Key', 'Limit', 'Burst', 'Ends', 'Note'], rows));
}
