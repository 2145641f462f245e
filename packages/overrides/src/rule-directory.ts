import * as z from 'zod/mini';
import type { Documents, Timeout } from 'rate-limiter-core';
import { ALGORITHM_NAMES } from 'rate-limiter-core/algorithms';
import { FORMAT, parseDocument, SPACE } from './format';

// The command has no access to an app's code. So each app that reads overrides says how its rules make their keys.

const NAME = 'rules';
const DAY_MS = 86_400_000;
/** A rule that no process has named for this long is forgotten. */
const LIFE_MS = 30 * DAY_MS;

const entrySchema = z.object({
  name: z.string(),
  algorithm: z.enum(ALGORITHM_NAMES),
  /** The parts of the key. A function is 'computed'. */
  key: z.array(z.string()),
  /** Without a framework, the key 'ip' takes any text. */
  addressesOnly: z.boolean(),
  ipv6Subnet: z.number(),
  hashKeys: z.literal(['headers', true, false]),
  seenAt: z.number(),
});

const FIELDS = Object.keys(entrySchema.shape);

type Entry = z.output<typeof entrySchema>;
export type RuleDescription = Omit<Entry, 'seenAt'>;

function entriesOf(text: string | undefined, nowMs: number): Entry[] {
  const entries = z.array(entrySchema).safeParse(parseDocument(text)?.rules).data ?? [];
  return entries.filter(({ seenAt }) => seenAt > nowMs - LIFE_MS);
}

export async function readRuleDirectory(documents: Documents, timeout: Timeout): Promise<RuleDescription[]> {
  const { texts, nowMs } = await documents.read(SPACE, [NAME], timeout);
  return entriesOf(texts[0], nowMs);
}

/** Answers false if another process wrote at the same moment. */
export async function describeRules(
  documents: Documents,
  rules: readonly RuleDescription[],
  timeout: Timeout,
): Promise<boolean> {
  const { texts, nowMs } = await documents.read(SPACE, [NAME], timeout);
  const entries = new Map(entriesOf(texts[0], nowMs).map((entry) => [entry.name, entry]));
  const isCurrent = (rule: RuleDescription): boolean => {
    const { seenAt = 0, ...stored } = entries.get(rule.name) ?? {};
    return seenAt > nowMs - DAY_MS && JSON.stringify(stored, FIELDS) === JSON.stringify(rule, FIELDS);
  };
  if (rules.every(isCurrent)) return true;
  for (const rule of rules) entries.set(rule.name, { ...rule, seenAt: nowMs });
  const text = JSON.stringify({ format: FORMAT, rules: [...entries.values()] });
  return documents.write(SPACE, [{ name: NAME, text, lifeMs: LIFE_MS }], timeout, {
    name: NAME,
    text: texts[0],
  });
}
