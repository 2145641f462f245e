import { actionButton, type Content, element, userText } from './elements';

type Named = { rule: string | null; key: string; label?: string | null | undefined };

function shortPart(part: string): string {
  if (/^~h:[\w-]{22}$/.test(part)) return `${part.slice(0, 13)}…`;
  return part.startsWith('~ip:') ? `${part.slice('~ip:'.length)} (no key)` : part;
}

/** A stored key as a person would read it. */
export function shortKey(key: string): string {
  try {
    const parts = key.startsWith('["') ? (JSON.parse(key) as string[]) : [];
    if (parts.length > 1) return parts.map(shortPart).join(' + ');
  } catch {
    // A client's own text can start as a combined key does.
  }
  return shortPart(key);
}

/** The label, if there is one, beside the key. */
export function clientName({ key, label }: Omit<Named, 'rule'>): Content[] {
  const text = userText(shortKey(key), 'key');
  return !label || label === key ? [text] : [userText(label, 'label'), ' ', text];
}

/** A stored key that opens its look-up. */
export function keyButton(client: Named): HTMLElement {
  const { key, rule } = client;
  const button = actionButton('client', { rule, key }, 'client', element('span', '', ...clientName(client)));
  button.title = key.startsWith('~h:') ? `Look up ${key}, a hash of the real key` : 'Look up this client';
  return button;
}
