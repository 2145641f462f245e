import { UsageError } from '../failure';
import type { Escape } from './escapes';

export interface Directive {
  /** The format, with the configuration's quoting taken off. */
  readonly text: string;
  readonly escape: Escape;
  readonly server: 'nginx' | 'apache';
}

const TOKEN = /#.*|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|;|[^\s;]+/g;
const ESCAPES: Readonly<Record<string, Escape>> = { default: 'backslash', json: 'json', none: 'none' };
const CONTROLS: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

function unescaped(text: string): string {
  return text.replace(/\\(["'\\tnr])/g, (_, character: string) => CONTROLS[character] ?? character);
}

function isQuoted(token: string): boolean {
  return token.length > 1 && /^["']/.test(token) && token.endsWith(token[0]!);
}

function serverOf(text: string): Directive['server'] {
  return /\$\{?[a-z]/i.test(text) ? 'nginx' : 'apache';
}

/** A bare format can start with a quote too, as in `"$remote_addr" "$time_local"`. */
function isQuotedFormat(source: string, tokens: readonly string[]): boolean {
  const pieces = tokens.filter(isQuoted);
  if (pieces.length === 0 || tokens.some((token) => !isQuoted(token) && !/^([\w=-]+|;)$/.test(token)))
    return false;
  return pieces.length === 1 || pieces[0]!.startsWith("'") || /\n|\\"|;$/.test(source);
}

/** Takes a whole `log_format` or `LogFormat` directive, its quoted pieces alone, or the bare format. */
export function readDirective(given: string): Directive {
  // Apache continues a line with a backslash.
  const source = given.replace(/\\\r?\n/g, '').trim();
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !token.startsWith('#'));
  const keyword = /^(log_format|LogFormat)$/i.exec(tokens[0] ?? '')?.[0].toLowerCase();
  if (keyword === undefined && !isQuotedFormat(source, tokens))
    return { text: unescaped(source), escape: 'backslash', server: serverOf(source) };

  const end = tokens.includes(';') ? tokens.indexOf(';') : tokens.length;
  if (end < tokens.length - 1 || tokens.slice(1).some((token) => /^LogFormat$/i.test(token)))
    throw new UsageError('--log-format takes one directive. Give the one that wrote this log.');
  if (tokens.some((token) => /^["']/.test(token) && !isQuoted(token)))
    throw new UsageError('--log-format has a quote that is not closed.');
  const words = tokens.slice(keyword === 'log_format' ? 2 : 0, end);
  const escapeName = words.find((word) => word.startsWith('escape='))?.slice('escape='.length) ?? 'default';
  if (!Object.hasOwn(ESCAPES, escapeName))
    throw new UsageError('In --log-format, escape= must be default, json or none.');
  const text = words
    .filter((word) => isQuoted(word) || /[$%]/.test(word))
    .map((word) => unescaped(isQuoted(word) ? word.slice(1, -1) : word))
    .join('')
    .trim();
  const server = keyword === undefined ? serverOf(text) : keyword === 'log_format' ? 'nginx' : 'apache';
  return { text, escape: ESCAPES[escapeName]!, server };
}
