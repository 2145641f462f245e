import { toError } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type Client, isReply } from '../clients/client';
import type { Layout } from '../layout';
import { TALLY_SCRIPT } from '../scripts';

/** They all reach the same one of two equal shards once in eight million times. */
const CALLS = 24;

/** `unknown` is for a server that takes no writes. */
type Spread = 'together' | 'apart' | 'unknown';

const randomName = (): string => platform.randomText(9, 'base64url');

/**
 * Finds out whether calls reach more than one server. A proxy such as twemproxy routes a script by its first key, and
 * gives no error. So each call has another first key, and all try to create the same second key: one succeeds on each
 * server. The first keys have `'many'` hash tags, or `'one'`.
 */
export async function spreadOf(tags: 'many' | 'one', client: Client, layout: Layout): Promise<Spread> {
  const keyIn = (tag: string): string => layout.callKey(layout.documentKey(tag, ''), randomName());
  const shared = keyIn('shards');
  const results = await Promise.allSettled(
    Array.from({ length: CALLS }, () =>
      client.run(TALLY_SCRIPT, {
        keys: [keyIn(tags === 'one' ? 'shards' : randomName()), shared],
        args: [],
      }),
    ),
  );
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [toError(result.reason)] : []));
  const lost = errors.find((error) => !isReply(error));
  if (lost !== undefined) throw lost;
  const servers = results.filter((result) => result.status === 'fulfilled' && Number(result.value) === 1);
  if (servers.length > 1 || errors.some(({ message }) => message.includes('CROSSSLOT'))) return 'apart';
  if (errors.length === 0) return 'together';
  // Only some calls fail when one of several shards is out.
  return errors.length < CALLS && tags === 'many' ? 'apart' : 'unknown';
}
