/** `method`, `path`, `status`, `header:NAME` (in lower case) or `attr:NAME`. */
export type Need = string;

/** `null` if the request had none, `undefined` if the log does not say. */
export type Fact = string | null | undefined;

/** One logged request. */
export interface Entry {
  /** When it arrived. */
  readonly timeMs: number;
  readonly ip: string;
  /** One for each need that the reader was made with. */
  readonly facts: readonly Fact[];
}

/** An entry that does not keep its line alive. */
export function detachedEntry(timeMs: number, ip: string, facts: Fact[]): Entry {
  for (let i = 0; i < facts.length; i++) facts[i] &&= detached(facts[i]!);
  return { timeMs, ip: detached(ip), facts };
}

/** The fields of one line by name. Every format gives nginx's names to those that replay uses. */
export type LogRecord = Record<string, unknown>;

/** Answers `undefined` for a line of another format. */
export type LineParser = (line: string) => LogRecord | undefined;

/** `columns` is the format that the log's own header declared. Neither function throws. */
export interface LineReader {
  /** Answers `undefined` for a line with no address or no time. For one that is no client's request, it says what it is. */
  (line: string, columns?: LineParser): Entry | string | undefined;
  /** Says what an unreadable line lacks, and what to do about it. */
  explain(line: string, columns?: LineParser): string;
}

export const NO_FACTS: Fact[] = [];

/** In V8 a long substring points into its parent, so one kept address would keep a whole chunk of the file. */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

const REQUEST_LINE = /^([A-Za-z-]+) +([^\s?]+)/;
const NO_REQUEST_LINE = { method: null, path: null };

/** From a field such as `GET /a?b HTTP/1.1`. Scanners send anything there, which is a request with no method or path. */
export function requestParts(request: string): Record<'method' | 'path', Fact> {
  const parts = REQUEST_LINE.exec(request);
  return parts === null ? NO_REQUEST_LINE : { method: parts[1], path: parts[2] };
}
