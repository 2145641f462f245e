import type { Parts } from 'rate-limiter-limiter';
import { type Figures, MOST_ROWS } from '../figures/types';
import { counted } from '../format';
import { addressIn } from './address';
import { storedKey } from './candidates';
import type { Resolution } from './resolve';
import type { Client, Statement } from './types';
import { verdictOf } from './verdict';

/** Between them, these give every form in which a single key is stored. */
const KINDS_OF_KEY = ['ip', 'attr:any', 'header:any'] as const;

async function keysOf(engine: Parts, client: Client): Promise<string[]> {
  if ('key' in client) return [client.key];
  const subject = engine.kernel.subjects.contextOf(addressIn(client.text, engine) ?? client.text);
  return [client.text, ...(await Promise.all(KINDS_OF_KEY.map((kind) => storedKey(engine, kind, subject))))];
}

/** A shed request leaves no count in the store, so only the list of the refused knows of it. */
export async function recentlyShed(engine: Parts, figures: Figures, client: Client): Promise<number> {
  if (engine.overloadControllers.length === 0) return 0;
  const keys = await keysOf(engine, client);
  const name = 'text' in client ? client.text.toLowerCase() : null;
  const { rows } = (await figures.read('5m', { refused: MOST_ROWS })).clients.refused;
  return rows
    .filter(({ reason }) => reason === 'overload')
    .filter(({ key, label }) => (key !== null && keys.includes(key)) || label?.toLowerCase() === name)
    .reduce((sum, { count }) => sum + count, 0);
}

/** A client can be within every limit and still be shed, so the rules' verdict alone would mislead. */
export function verdictWithShed(engine: Parts, resolution: Resolution, shed: number): Statement {
  const verdict = verdictOf(resolution);
  if (resolution.isRange || resolution.list !== undefined) return verdict;
  const hasRules = engine.kernel.activeRules.all.length > 0;
  if (shed === 0) {
    return hasRules || engine.overloadControllers.length === 0
      ? verdict
      : { tone: 'good', text: 'No request of this client is listed as shed in the last 5 minutes.' };
  }
  const text = `This client had ${counted(shed, 'request')} shed under overload in the last 5 minutes.`;
  if (!hasRules) return { tone: 'delayed', text };
  if (verdict.tone === 'good') return { tone: 'delayed', text: `Within its limits. ${text}` };
  return { tone: verdict.tone, text: `${text} ${verdict.text}` };
}
