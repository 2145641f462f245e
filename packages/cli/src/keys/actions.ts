import { isIP } from 'node:net';
import { isForeignRange, keyPartsOf, shapeOf, type StoredCounter } from 'rate-limiter-limiter/admin';
import { counted, formatDuration, timeLeft } from 'rate-limiter-report/format';
import { Failure, UsageError } from '../failure';
import { type Io, printableJson, say, table } from '../terminal';
import type { Counters } from './counters';
import { nftScript } from './nft';
import { presenceTable, usageTable } from './show';

export const FORMATS = ['text', 'json', 'nft'] as const;

function nothingStored({ connection, selection: { names } }: Counters, what: string): string {
  const rules = names.length > 0 ? ` for ${names.map((name) => `"${name}"`).join(' or ')}` : '';
  return `${connection.name} holds ${what}${rules} ${connection.scope}.`;
}

/** Empty only without a rules file. */
async function find(
  io: Io,
  counters: Counters,
  subject: string,
  reach: 'held' | 'alike',
): Promise<StoredCounter[]> {
  const targets = await counters.targetsOf(subject, reach);
  const { policy } = counters.selection;
  if (policy === undefined) return targets;
  if (targets.length === 0) {
    throw new Failure(
      'No rule counts by such a subject. A rule with a list for its key takes the stored key, such as ' +
        '\'["alice","192.0.2.1"]\'. A global rule takes the subject "global", with --rule.',
    );
  }
  const list = await counters.connection.admin.listOf(subject, policy);
  if (list !== undefined) say(io.stderr, `This address is on the ${list} list, which overrides every rule.`);
  return targets;
}

export async function show(io: Io, counters: Counters, subject: string): Promise<void> {
  const targets = await find(io, counters, subject, 'held');
  if (targets.length === 0) return say(io.stdout, nothingStored(counters, 'nothing of this subject'));
  if (counters.selection.policy !== undefined)
    return void io.stdout.write(await usageTable(counters.connection.admin, targets));
  io.stdout.write(await presenceTable(counters.connection.admin, targets));
  say(
    io.stderr,
    `To see what is left of each limit, give --rules FILE: ${counters.connection.name} holds no limits or windows.`,
  );
}

export async function reset(io: Io, counters: Counters, subject: string): Promise<void> {
  const targets = await find(io, counters, subject, 'held');
  if (targets.length === 0) say(io.stdout, nothingStored(counters, 'nothing of this subject'));
  for (const { rule, key } of targets) {
    await counters.connection.admin.reset({ rule, key });
    say(io.stdout, `Reset ${key} in rule "${rule.name}".`);
  }
}

/** A header's value is often a secret. A block in a rule that does not hash it would store it as it is. */
function keepingSecrets(
  targets: StoredCounter[],
  { selection: { policy, names } }: Counters,
): StoredCounter[] {
  const plain = targets.filter(({ key }) => shapeOf(key) === 'text');
  const hashed = targets.filter(({ key }) => shapeOf(key) === 'digest');
  if (names.length > 0 || plain.length === 0 || hashed.length === 0) return targets;
  if (policy !== undefined && plain.every(({ rule }) => keyPartsOf(rule).join() === 'ip')) return hashed;
  throw new UsageError(
    `Nothing was blocked. Rule "${hashed[0]!.rule.name}" hashes this value, and rule "${plain[0]!.rule.name}" ` +
      'would store it as it is. Name the rules that you mean with --rule.',
  );
}

export async function block(io: Io, counters: Counters, subject: string, durationMs: number): Promise<void> {
  if (isForeignRange(subject, counters.selection.ipv6Subnet)) {
    throw new UsageError(
      `A block is for one client: give its address. To refuse all of ${subject}, put it on the deny list.`,
    );
  }
  const found = await find(io, counters, subject, 'alike');
  const targets = isIP(subject) ? found : keepingSecrets(found, counters);
  if (targets.length === 0) {
    throw new Failure(
      `Nothing was blocked. ${nothingStored(counters, 'no keys of this kind')} ` +
        'Give --rules FILE to block in a rule that has counted no such client yet.',
    );
  }
  for (const { rule, key } of targets) {
    await counters.connection.admin.block({ rule, key }, durationMs);
    const shadow = rule.mode === 'shadow' ? ', a shadow rule that refuses nobody' : '';
    say(io.stdout, `Blocked ${key} for ${formatDuration(durationMs)} in rule "${rule.name}"${shadow}.`);
  }
}

export async function blocked(io: Io, counters: Counters, format: (typeof FORMATS)[number]): Promise<void> {
  const rules = await counters.rules();
  const blocks = await counters.connection.admin.blocks(rules);
  const { policy } = counters.selection;
  if (rules.length === 0 && policy === undefined) say(io.stderr, nothingStored(counters, 'no keys'));
  if (format === 'nft') {
    const { script, leftOut } = nftScript(blocks, rules, counters.selection);
    for (const [reason, count] of leftOut) say(io.stderr, `Left out ${counted(count, 'block')} ${reason}.`);
    return void io.stdout.write(script);
  }
  const shadows = new Set(rules.filter(({ mode }) => mode === 'shadow').map(({ name }) => name));
  if (format === 'json') {
    const listed = blocks.map((each) => ({ ...each, shadow: policy ? shadows.has(each.rule) : null }));
    return void io.stdout.write(printableJson(listed));
  }
  if (blocks.length === 0) return say(io.stdout, 'No key is blocked.');
  // The key comes last, so that a long one does not stretch every line.
  const rows = blocks.map(({ rule, key, retryAfterMs }) => [
    shadows.has(rule) ? `${rule} (shadow)` : rule,
    timeLeft(retryAfterMs),
    key,
  ]);
  io.stdout.write(table(['Rule', 'Time left', 'Key'], rows));
}
