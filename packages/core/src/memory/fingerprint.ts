/**
 * 64 bits that stand for a key, so that the store keeps no key text and a long key costs what a short one does.
 * Two keys that collided would share a count, which never admits more; among a million keys, a new key has one
 * chance in 10^13 of that. The seed is secret, so clients cannot aim their keys at one chain of the table.
 */
export interface Fingerprint {
  high: number;
  low: number;
}

export function fingerprint(text: string, seed: Fingerprint, into: Fingerprint): Fingerprint {
  const { length } = text;
  let high = seed.high;
  let low = seed.low ^ length;
  // Two characters a round, and a last round with none to spread the final ones.
  for (let i = 0; i < length + 2; i += 2) {
    if (i < length) high ^= text.charCodeAt(i);
    if (i + 1 < length) high ^= text.charCodeAt(i + 1) << 16;
    high = Math.imul(high, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca77);
    low ^= low >>> 13;
    high = (high + low) | 0;
  }
  into.high = high;
  into.low = low;
  return into;
}
