import { isIP } from 'node:net';
import { type AppRule, exactKey, isForeignRange, partsOfKey, shapeOf } from 'rate-limiter-limiter/admin';
import { UsageError } from '../failure';

// No message here quotes the subject, which may be a secret.

function isAddress(text: string): boolean {
  return isIP(text) !== 0 || shapeOf(text) === 'address';
}

/** The parts of a combined key, from a JSON list. */
function partsIn(subject: string, { name, key }: AppRule): string[] {
  const texts = partsOfKey(subject);
  // Parts in the wrong order would leave a secret unhashed in the address's place.
  const fits = (text: string, i: number): boolean =>
    text !== '' && (key[i] !== 'ip' || isAddress(text) || text === '~unknown');
  if (texts.length === key.length && texts.every(fits)) return texts;
  throw new UsageError(
    `Rule "${name}" has a combined key (${key.join(', ')}). Give its ${key.length} parts in that order, as a JSON list such as '["alice","192.0.2.1"]'.`,
  );
}

/** The key under which the rule counts the subject. */
export function keyUnder(rule: AppRule, subject: string): string {
  const { name, key, ipv6Subnet } = rule;
  if (key.every((part) => part === 'global'))
    throw new UsageError(
      `Rule "${name}" counts all clients together. Give --all-clients in place of a subject.`,
    );
  if (shapeOf(subject) === 'digest') return subject;
  const texts = key.length > 1 ? partsIn(subject, rule) : [subject];
  if (texts.some((text, i) => key[i] === 'ip' && isForeignRange(text, ipv6Subnet)))
    throw new UsageError('An override is for one client, so give its address and not a range.');
  if (rule.addressesOnly && !isAddress(subject))
    throw new UsageError(`Rule "${name}" counts by address, and the subject is not one.`);
  return exactKey(texts, key, rule);
}
