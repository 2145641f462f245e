import { formatCount } from 'rate-limiter-report/format';
import { printable } from '../terminal';

/** Text that is already HTML. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return '';
  if (typeof content === 'number') return formatCount(content);
  if (typeof content !== 'string') return content.map(sourceOf).join('');
  return printable(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template whose strings stay text, in an element or in a quoted attribute. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)));
}
