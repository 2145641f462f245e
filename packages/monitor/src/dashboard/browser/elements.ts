export type Content = Node | string;

const LONGEST_TEXT_SHOWN = 500;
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

/** A user's text, with unseen characters as escapes. */
export function userText(text: string, className = 'name'): HTMLElement {
  const shown = text.length > LONGEST_TEXT_SHOWN ? `${text.slice(0, LONGEST_TEXT_SHOWN)}…` : text;
  const parts = shown.split(INVISIBLE).map((part, i) => {
    if (i % 2 === 0) return part;
    return element('span', 'escape', `\\u{${part.codePointAt(0)!.toString(16)}}`);
  });
  return element('bdi', className, ...(text === '' ? ['(empty)'] : parts.filter((part) => part !== '')));
}

/** A button whose click is handled by `onAction`, so that it still works after `fill` has updated it. */
export function actionButton(
  action: string,
  value: unknown,
  className: string,
  ...children: Content[]
): HTMLElement {
  const button = element('button', className, ...children);
  button.setAttribute(`data-${action}`, JSON.stringify(value));
  return button;
}

export function onAction<Value>(action: string, handle: (value: Value, button: HTMLElement) => void): void {
  document.addEventListener('click', ({ target }) => {
    const button = (target as Element).closest<HTMLElement>(`[data-${action}]`);
    if (button !== null) handle(JSON.parse(button.getAttribute(`data-${action}`)!) as Value, button);
  });
}

export interface Row {
  /** What the row stands for. */
  readonly id: unknown;
  readonly cells: readonly Content[];
}

/** A heading that starts with `#` is that of a column of numbers. */
export function table(headings: readonly string[], rows: readonly Row[]): HTMLElement {
  const kind = (column: number): string => (headings[column]!.startsWith('#') ? 'number' : '');
  const head = element('tr', '', ...headings.map((text, i) => element('th', kind(i), text.replace('#', ''))));
  const body = rows.map(({ id, cells }) => {
    const row = element('tr', '', ...cells.map((cell, i) => element('td', kind(i), cell)));
    row.dataset.id = JSON.stringify(id);
    return row;
  });
  return element('table', '', element('thead', '', head), element('tbody', '', ...body));
}

export function badge(text: string, tone = ''): HTMLElement {
  return element('span', `badge ${tone}`, text);
}

export function muted(...children: Content[]): HTMLElement {
  return element('p', 'muted', ...children);
}

export function empty(text: string): HTMLElement {
  return element('p', 'empty muted', text);
}

export function ruleName(name: string, shadow: boolean): HTMLElement {
  return element('span', 'name', name, ...(shadow ? [' ', badge('shadow', 'shadow')] : []));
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
