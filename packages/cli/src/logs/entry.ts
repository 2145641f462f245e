/** `method`, `path`, `status`, `header:NAME` (in lower case) or `attr:NAME`. */
export type Need = string;

/** `null` if the request had none, `undefined` if the log does not say. */
export type Fact = string | null | undefined;

/** One logged request. */
export class Entry {
  /** The place of its log among those given. */
  file = 0;
  readonly ip: string;
  /** One for each need that the reader was made with. */
  readonly facts: readonly Fact[];

  constructor(
    readonly timeMs: number,
    ip: string,
    facts: readonly Fact[],
  ) {
    this.ip = detached(ip);
    this.facts = facts.length === 0 ? facts : facts.map((fact) => fact && detached(fact));
  }
}

/** Answers `undefined` for a line with no address or no time. Never throws. */
export type LineReader = (line: string) => Entry | undefined;

export const NO_FACTS: readonly Fact[] = [];

/** In V8 a long substring points into its parent, so one kept address would keep a whole chunk of the file. */
function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

const REQUEST_LINE = /^([A-Za-z-]+) +(\S+)/;

/** From a field such as `GET /a?b HTTP/1.1`. Scanners send anything there, which is a request with no method or path. */
export function requestPart(request: string, need: 'method' | 'path'): string | null {
  const parts = REQUEST_LINE.exec(request);
  return parts === null ? null : need === 'method' ? parts[1]! : withoutQuery(parts[2]!);
}

export function withoutQuery(target: string): string {
  const end = target.indexOf('?');
  return end < 0 ? target : target.slice(0, end);
}
