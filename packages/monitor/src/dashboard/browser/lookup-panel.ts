import { formatCount } from '../format';
import { type Client, isInUse, type Lookup, type Standing } from '../protocol';
import {
  byId,
  type Content,
  element,
  fill,
  keyText,
  meter,
  muted,
  roughly,
  ruleName,
  table,
} from './elements';
import { ask } from './server';

function usage({ count, used, ageMs }: Standing): Content {
  const usedNow = used === undefined ? '' : `${formatCount(used)} used`;
  if (count === undefined)
    return element('div', '', usedNow, muted('The limit is known only from a recent request'));
  const lastRequest = ageMs === undefined ? undefined : `at its last request, ${roughly(ageMs)} ago`;
  if (count === 'unlimited') return element('div', '', usedNow, muted(`Unlimited ${lastRequest ?? ''}`));
  const { limit, remaining, resetAfterMs } = count;
  const isOver = used !== undefined && used > limit;
  const refill = remaining < limit && resetAfterMs > 0 ? `full again in ${roughly(resetAfterMs)}` : '';
  return element(
    'div',
    '',
    `${formatCount(remaining)} of ${formatCount(limit)} left`,
    meter(limit === 0 ? 0 : remaining / limit, 'admitted'),
    muted(
      [lastRequest ?? refill, (lastRequest || isOver) && usedNow && `${usedNow} now`]
        .filter(Boolean)
        .join(' · '),
    ),
  );
}

function status({ count, ageMs, blockedMs }: Standing): Content {
  if (blockedMs > 0) return element('span', 'badge refused', 'Blocked');
  if (count === undefined) return element('span', 'badge', 'Unknown');
  if (ageMs !== undefined) return element('span', 'badge', 'Last seen');
  return count === 'unlimited' || count.remaining > 0
    ? element('span', 'badge good', 'Within limit')
    : element('span', 'badge delayed', 'At the limit');
}

function show(client: Client, { notes, rows }: Lookup): void {
  const cells = rows.map((row) => [
    ruleName(row.rule, row.shadow),
    row.blockedMs > 0 ? `Ends in ${roughly(row.blockedMs)}` : usage(row),
    status(row),
  ]);
  fill(
    byId('standing'),
    element('h3', '', keyText('text' in client ? client.text : client.key)),
    ...notes.map((note) => element('p', 'notice delayed', note)),
    rows.length > 0 ? table(['Rule', 'Allowance', '#Status'], cells) : muted('No rule counts this client.'),
  );
  byId('standing').hidden = false;
  byId('actions').hidden = rows.length === 0;
}

/**
 * The rules that an action may go to, the likeliest first. No choice mixes kinds of key: blocking an API key under a
 * rule for user ids would store it unhashed.
 */
function choices(rows: readonly Standing[]): HTMLOptionElement[] {
  const option = (label: string, chosen: readonly Standing[]): HTMLOptionElement =>
    new Option(label, JSON.stringify(chosen.map(({ rule }) => rule)));
  const kinds = new Set([...rows.filter(isInUse), ...rows].map(({ by }) => by));
  return [...kinds].flatMap((kind) => {
    const group = rows.filter(({ by }) => by === kind);
    const each = group.map((row) => option(row.rule, [row]));
    return group.length > 1 ? [option(`All rules by ${kind}`, group), ...each] : each;
  });
}

function report(message: string, tone = 'good'): void {
  Object.assign(byId('outcome'), {
    textContent: message,
    className: `notice ${tone}`,
    hidden: message === '',
  });
}

/** Wires up looking up, resetting and blocking. */
export function startLookup(onChange: () => void): void {
  const input = byId<HTMLInputElement>('client');
  const ruleChoice = byId<HTMLSelectElement>('rule');
  const durationChoice = byId<HTMLSelectElement>('duration');
  const fail = (error: Error): void => report(error.message, 'refused');
  // The buttons act on the client that is shown, never on one whose look-up is still under way.
  let shown: Client | undefined;
  let wanted: Client | undefined;

  async function open(client: Client): Promise<void> {
    wanted = client;
    shown = undefined;
    report('');
    byId('standing').hidden = byId('actions').hidden = true;
    const lookup = await ask({ action: 'lookup', client });
    if (client !== wanted) return;
    shown = client;
    ruleChoice.replaceChildren(...choices(lookup.rows));
    ruleChoice.hidden = lookup.rows.length < 2;
    show(client, lookup);
    byId('lookup').scrollIntoView({ block: 'nearest' });
  }

  async function change(action: 'reset' | 'block'): Promise<void> {
    if (shown === undefined) return;
    const client = shown;
    const rules = JSON.parse(ruleChoice.value) as string[];
    const { value: duration, text } = durationChoice.selectedOptions[0]!;
    report('');
    await ask(action === 'reset' ? { action, client, rules } : { action, client, rules, duration });
    onChange();
    const lookup = await ask({ action: 'lookup', client });
    if (client !== wanted) return;
    show(client, lookup);
    const done = action === 'reset' ? 'Counts reset and blocks lifted' : `Blocked for ${text}`;
    report(`${done} under ${rules.join(', ')}.`);
  }

  byId('search').addEventListener('submit', (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (text !== '') open({ text }).catch(fail);
  });
  document.addEventListener('click', ({ target }) => {
    const client = (target as Element).closest<HTMLElement>('[data-client]')?.dataset.client;
    if (client === undefined) return;
    input.value = '';
    open(JSON.parse(client) as Client).catch(fail);
  });
  byId('reset').addEventListener('click', () => void change('reset').catch(fail));
  byId('block').addEventListener('click', () => void change('block').catch(fail));
}
