import { formatDuration } from '../format';

export type Content = Node | string;

const LONGEST_KEY_SHOWN = 200;
/** Control, bidi and other characters that would be unseen, or would reorder their neighbours. */
const INVISIBLE = /([\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** Strings become text nodes. Nothing in the page is made from markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== '') made.className = className;
  made.append(...children);
  return made;
}

/** Changes only what differs, so that a refresh keeps the reader's focus, selection and scroll position. */
export function fill(parent: Element, ...children: Node[]): void {
  while (parent.childNodes.length > children.length) parent.lastChild!.remove();
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (old === undefined) parent.append(child);
    else if (!old.cloneNode().isEqualNode(child.cloneNode())) old.replaceWith(child);
    else if (old instanceof Element) fill(old, ...Array.from(child.childNodes));
  });
}

export function keyText(key: string): HTMLElement {
  const shown = key.length > LONGEST_KEY_SHOWN ? `${key.slice(0, LONGEST_KEY_SHOWN)}…` : key;
  const parts = shown.split(INVISIBLE).map((part, i) => {
    if (i % 2 === 0) return part;
    return element('span', 'escape', `\\u{${part.codePointAt(0)!.toString(16)}}`);
  });
  return element('span', 'key', ...(key === '' ? ['(empty)'] : parts.filter((part) => part !== '')));
}

/** A stored key that opens its look-up. */
export function keyButton(key: string, rule: string): HTMLElement {
  const isHash = /^~h:[\w-]{22}$/.test(key);
  const button = element('button', 'link', keyText(isHash ? `${key.slice(0, 13)}…` : key));
  button.dataset.client = JSON.stringify({ key, rule });
  if (isHash) button.title = `${key}, a hash of the real key`;
  if (key.startsWith('~ip:')) button.title = 'Sent no key, so it is counted by address';
  return button;
}

/** A heading that starts with `#` is that of a column of numbers. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): HTMLElement {
  const kind = (column: number): string => (headings[column]!.startsWith('#') ? 'number' : '');
  const head = element('tr', '', ...headings.map((text, i) => element('th', kind(i), text.replace('#', ''))));
  const body = rows.map((cells) =>
    element('tr', '', ...cells.map((cell, i) => element('td', kind(i), cell))),
  );
  return element('table', '', element('thead', '', head), element('tbody', '', ...body));
}

export function muted(text: string): HTMLElement {
  return element('p', 'muted', text);
}

export function empty(text: string): HTMLElement {
  return element('p', 'empty muted', text);
}

export function ruleName(name: string, shadow: boolean): HTMLElement {
  return element('span', 'name', name, ...(shadow ? [' ', element('span', 'badge shadow', 'shadow')] : []));
}

/** A bar that is `share` full. */
export function meter(share: number, tone: string): HTMLElement {
  const bar = element('progress', tone);
  bar.value = share;
  bar.ariaHidden = 'true';
  return bar;
}

export function clockTime(atMs: number, seconds = false): string {
  return new Date(atMs).toLocaleTimeString([], { timeStyle: seconds ? 'medium' : 'short', hourCycle: 'h23' });
}

export function roughly(durationMs: number): string {
  return formatDuration(Math.ceil(durationMs / 1000) * 1000);
}
