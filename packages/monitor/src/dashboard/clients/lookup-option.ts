import type { Subject } from 'rate-limiter-core';
import { type Admin, partsOfKey, type SubjectKeys } from 'rate-limiter-limiter/admin';

export type LookupFunction = (text: string) => unknown;

/** An id is seldom this long, and a secret is seldom shorter. */
const SHORTEST_SECRET = 20;

/** Calls the app's `lookup` function. */
export class LookupOption {
  constructor(
    private readonly admin: Admin,
    private readonly lookup: LookupFunction,
  ) {}

  /** Gives nothing if the function knows no such client, or if it only hands the text back. */
  async subjectOf(text: string): Promise<SubjectKeys | 'failed' | undefined> {
    try {
      const subject = await this.lookup(text);
      if (subject === undefined || subject === null || subject === text) return undefined;
      return await this.admin.keysOf(subject as Subject);
    } catch (error) {
      // An error often quotes its input, which may be a secret.
      const cause = String(error).replaceAll(text, '<the text>');
      const message = `The dashboard's "lookup" failed, so the text was matched without it: ${cause}`;
      this.admin.warnOnce('LOOKUP_FAILED', message);
      return 'failed';
    }
  }
}

/**
 * A function may copy any text into an attribute, a pasted API key too. Such a key is taken for a client's only if the
 * function also found something out about it, and it is too short for a secret.
 */
export function mayBeCopiedSecret(key: string, text: string, { attrs, address }: SubjectKeys): boolean {
  const hasText = (value: string): boolean => value.toLowerCase().includes(text.toLowerCase());
  if (!partsOfKey(key).some(hasText)) return false;
  if (address !== undefined && key === address) return false;
  const foundMore = Object.values(attrs).some(
    (value) => value !== undefined && value !== null && !hasText(String(value)),
  );
  return !foundMore || text.length >= SHORTEST_SECRET;
}
