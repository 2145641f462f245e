// A line is cut from left to right with no going back, so the work is linear in its length whatever the format.
import type { LineParser, LogRecord } from './entry';
import { type Escape, UNESCAPE } from './escapes';

/** Literal text and names of variables in turn. It starts and ends with literal text, which may be empty. */
export type Template = readonly string[];

/** Answers where a value that starts at `from` ends, or -1. */
type FindEnd = (line: string, from: number) => number;

interface Step {
  readonly name: string;
  readonly findEnd: FindEnd;
  /** The length of the literal text after the value. */
  readonly skip: number;
}

const LIST = /forwarded_for$|^upstream_/;
const ADDRESS = /_addr$|^remote_host$/;
const ADDRESS_AND_PORT = /[\w:.[\]%]{1,100}/y;
const TIME_LOCAL_TO_ZONE = '29/Jan/2025:00:00:13 '.length;

/** Reads nginx's notation: `$name` or `${name}`. */
export function templateOf(text: string): Template {
  return text
    .split(/\$(\w+|\{\w+\})/)
    .map((part, i) => (i % 2 === 0 ? part : part.replace(/[{}]/g, '').toLowerCase()));
}

function isEscaped(line: string, from: number, at: number): boolean {
  let start = at;
  while (start > from && line[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}

/** nginx separates the items of a list with ", " or " : ". */
function isInsideList(line: string, _from: number, at: number): boolean {
  return line[at - 1] === ',' || line.startsWith(' : ', at) || line.startsWith(' : ', at - 2);
}

function firstUnless(after: string, isPassed: typeof isEscaped): FindEnd {
  return (line, from) => {
    let at = line.indexOf(after, from);
    while (at > from && isPassed(line, from, at)) at = line.indexOf(after, at + 1);
    return at;
  };
}

/** A value ends at the text that follows it, except where values of its kind contain that text. */
function endFinder(name: string, after: string, escape: Escape): FindEnd {
  if (after.startsWith('"') && escape !== 'none') return firstUnless(after, isEscaped);
  if (after === ' ' && LIST.test(name)) return firstUnless(after, isInsideList);
  if (after === ' ' && name === 'time_local')
    return (line, from) => line.indexOf(' ', from + TIME_LOCAL_TO_ZONE);
  if (after === ' ' && name === 'request') {
    const request = /\S+ \S+ HTTP\/[\d.]+(?= )/y;
    return (line, from) => {
      request.lastIndex = from;
      return request.test(line) ? request.lastIndex : line.indexOf(' ', from);
    };
  }
  if (after === ':' && ADDRESS.test(name)) {
    return (line, from) => {
      ADDRESS_AND_PORT.lastIndex = from;
      const colon = ADDRESS_AND_PORT.exec(line)?.[0].lastIndexOf(':') ?? -1;
      return colon < 0 ? -1 : from + colon;
    };
  }
  return (line, from) => line.indexOf(after, from);
}

function stepsOf(template: Template, escape: Escape): Step[] {
  const steps: Step[] = [];
  for (let i = 1; i < template.length; i += 2) {
    const name = template[i]!;
    const after = template[i + 1]!;
    if (after === '' && /^(request_)?uri$/.test(template[i + 2] ?? '')) {
      steps.push({ name, findEnd: (line, from) => line.indexOf('/', from), skip: 0 });
      continue;
    }
    // Other variables with nothing between them cannot be told apart, so the first takes the text of all.
    while (template[i + 1] === '' && i + 2 < template.length) i += 2;
    const next = template[i + 1]!;
    const find = endFinder(name, next, escape);
    // Trimming a line whose last value is empty also removes the space before that value.
    const mayBeTrimmed = next.trim() === '' && i + 4 === template.length && template.at(-1) === '';
    const findEnd: FindEnd = (line, from) => {
      const end = next === '' ? line.length : find(line, from);
      return end < 0 && mayBeTrimmed ? line.length : end;
    };
    steps.push({ name, findEnd, skip: next.length });
  }
  return steps;
}

/** Whatever follows the template's last literal text is ignored, since makers add new fields there. */
export function templateParser(template: Template, escape: Escape): LineParser {
  const start = template[0]!;
  const steps = stepsOf(template, escape);
  const unescape = UNESCAPE[escape];
  return (line) => {
    if (!line.startsWith(start)) return undefined;
    const record: LogRecord = {};
    let from = start.length;
    for (const { name, findEnd, skip } of steps) {
      const end = findEnd(line, from);
      if (end < 0) return undefined;
      record[name] = unescape(line.slice(from, end));
      from = end + skip;
    }
    return record;
  };
}
