import { type Admin, candidateKeys, KINDS_OF_KEY } from 'rate-limiter-limiter/admin';
import { counted } from 'rate-limiter-report/format';
import { type Figures, MOST_ROWS } from '../figures/types';
import type { Resolution } from './resolve';
import type { Client, Statement } from './types';
import { verdictOf } from './verdict';

function keysOf({ keyOptions }: Admin, client: Client): string[] {
  if ('key' in client) return [client.key];
  const candidates = KINDS_OF_KEY.flatMap((part) => candidateKeys(client.text, [part], keyOptions));
  return [client.text, ...candidates.map(({ key }) => key)];
}

/** A shed request leaves no count in the store, so only the list of the refused knows of it. */
export async function recentlyShed(admin: Admin, figures: Figures, client: Client): Promise<number> {
  if (admin.overload().length === 0) return 0;
  const keys = keysOf(admin, client);
  const name = 'text' in client ? client.text.toLowerCase() : null;
  const { rows } = (await figures.read('5m', { refused: MOST_ROWS })).clients.refused;
  return rows
    .filter(({ reason }) => reason === 'overload')
    .filter(({ key, label }) => (key !== null && keys.includes(key)) || label?.toLowerCase() === name)
    .reduce((sum, { count }) => sum + count, 0);
}

/** A client can be within every limit and still be shed, so the rules' verdict alone would mislead. */
export function verdictWithShed(admin: Admin, resolution: Resolution, shed: number): Statement {
  const verdict = verdictOf(resolution);
  if (resolution.isRange || resolution.list !== undefined) return verdict;
  const hasRules = admin.rules().length > 0;
  if (shed === 0) {
    return hasRules || admin.overload().length === 0
      ? verdict
      : { tone: 'good', text: 'No request of this client is listed as shed in the last 5 minutes.' };
  }
  const text = `This client had ${counted(shed, 'request')} shed under overload in the last 5 minutes.`;
  if (!hasRules) return { tone: 'delayed', text };
  if (verdict.tone === 'good') return { tone: 'delayed', text: `Within its limits. ${text}` };
  return { tone: verdict.tone, text: `${text} ${verdict.text}` };
}
