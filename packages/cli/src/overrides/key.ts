import { isIP } from 'node:net';
import type { RuleDescription } from 'rate-limiter-overrides';
import { UsageError } from '../failure';
import { FALLBACK_MARK, isForeignRange, type KeySettings, keysOf, shapeOf, storedKey } from '../keys/subject';

// No message here quotes the subject, which may be a secret.

/** The key under which the rule counts the subject. */
export async function keyUnder(rule: RuleDescription, subject: string): Promise<string> {
  const { name, key, ipv6Subnet, hashKeys } = rule;
  if (key.every((part) => part === 'global'))
    throw new UsageError(
      `Rule "${name}" counts all clients together. Give --all-clients in place of a subject.`,
    );
  if (key.length > 1) return shapeOf(subject) === 'digest' ? subject : combinedKey(rule, subject);
  const stored = await keyOfPart(key[0]!, subject, { ipv6Subnet, hashKeys });
  if (rule.addressesOnly && !isIP(subject) && !['address', 'digest'].includes(shapeOf(subject)))
    throw new UsageError(`Rule "${name}" counts by address, and the subject is not one.`);
  return stored;
}

async function keyOfPart(part: string, text: string, settings: KeySettings): Promise<string> {
  if (part === 'global') return part;
  if (part === 'ip' && (await isForeignRange(text, settings.ipv6Subnet)))
    throw new UsageError('An override is for one client, so give its address and not a range.');
  // The address of a request without a key is cut to its prefix and hashed, as any other address is.
  const ip = text.startsWith(FALLBACK_MARK) ? text.slice(FALLBACK_MARK.length) : '';
  if (part !== 'ip' && isIP(ip)) return storedKey('attr:any', { ip }, settings);
  // A key function's result is stored as an attribute's value is.
  const [stored] = await keysOf(text, [part === 'computed' ? 'attr:any' : part], settings, true);
  return stored!;
}

function textsIn(json: string): string[] {
  try {
    const list: unknown = JSON.parse(json);
    return Array.isArray(list) && list.every((item) => typeof item === 'string' && item !== '') ? list : [];
  } catch {
    // The parser's message would quote the subject.
    return [];
  }
}

/** Each part may be a value or its stored form. */
async function combinedKey(
  { name, key, ipv6Subnet, hashKeys }: RuleDescription,
  subject: string,
): Promise<string> {
  const texts = textsIn(subject);
  // Parts in the wrong order would leave a secret unhashed in the address's place.
  const fits = (text: string, i: number): boolean =>
    key[i] !== 'ip' || isIP(text) !== 0 || shapeOf(text) === 'address' || text === '~unknown';
  if (texts.length !== key.length || !texts.every(fits)) {
    throw new UsageError(
      `Rule "${name}" has a combined key (${key.join(', ')}). Give its ${key.length} parts in that order, as a JSON list such as '["alice","192.0.2.1"]'.`,
    );
  }
  // With hashKeys: true, the whole list is hashed in place of its parts.
  const settings = { ipv6Subnet, hashKeys: hashKeys === true ? false : hashKeys };
  const list = JSON.stringify(await Promise.all(key.map((part, i) => keyOfPart(part, texts[i]!, settings))));
  return hashKeys === true ? storedKey('header:any', list, { ipv6Subnet, hashKeys: 'headers' }) : list;
}
