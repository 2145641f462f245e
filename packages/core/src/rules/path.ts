import { pathToRegexp } from 'path-to-regexp';
import { platform } from '../platform/platform';
import { pathMistake } from './path-mistakes';

// Routers disagree on which spellings reach a handler. A limit may safely cover too many, so a target is read in
// every way that one of them reads it, and a rule applies if any reading fits.

const LONGEST_PATTERN = 500;
const ORDINARY = /^(?:\/[\w~:@-][\w.~:@-]*)+$/;
const ANY_ORIGIN = 'http://localhost';
const ORIGIN = /^(?:[a-z][a-z\d+.-]*:\/\/|\/\/[^/@]*@)[^/]*/i;
/** Stands for an empty segment, which Fastify takes as the value of a parameter. */
const EMPTY = '\0';

function fold(segment: string): string {
  return platform.unescape(segment).toLowerCase().replaceAll('/', '%2f');
}

/** The readings of a request target: decoded, in lower case, with no query and no trailing slash. */
export function readingsOf(target: string): string[] {
  const end = target.search(/[?#]/);
  const path = end < 0 ? target : target.slice(0, end);
  if (ORDINARY.test(path)) return [path.toLowerCase()];
  const readings = new Set<string>();
  // A proxy, or an app that routes by `new URL`, resolves dot segments.
  const resolved = URL.canParse(path, ANY_ORIGIN) ? new URL(path, ANY_ORIGIN).pathname : path;
  for (const slashed of new Set([path, path.replaceAll('\\', '/'), resolved])) {
    const local = slashed.replace(ORIGIN, '');
    for (const cut of new Set([local, local.split(';', 1)[0]!])) {
      const segments = cut.replace(/^\//, '').split('/').map(fold);
      readings.add(`/${segments.filter(Boolean).join('/')}`);
      readings.add(`/${segments.map((segment) => segment || EMPTY).join('/')}`);
    }
  }
  return [...readings];
}

export interface Pattern {
  readonly regexp: RegExp;
  /** The leading segments that every match has: their text, or `null` for a parameter. */
  readonly segments: (string | null)[];
}

export function compilePattern(pattern: string): Pattern {
  const parts = pattern.split('/').filter(Boolean);
  const source = parts.map((part, i) => {
    // `/api/*` also covers `/api`, which routers treat as `/api/`.
    if (/^\*\w*$/.test(part)) return i === parts.length - 1 ? '{/*rest}' : '/*middle';
    const literal = (text: string): string => fold(text).replace(/[{}()[\]+?!:*\\]/g, '\\$&');
    return `/${part.replace(/(?:%[\da-f]{2})+/gi, literal).replace(/\*$/, '{*rest}')}`;
  });
  const firstOpen = parts.findIndex((part) => /[*{}\\]/.test(part));
  return {
    regexp: pathToRegexp(source.join('').toLowerCase() || '/').regexp,
    segments: parts
      .slice(0, firstOpen < 0 ? undefined : firstOpen)
      .map((part) => (part.includes(':') ? null : fold(part))),
  };
}

export function patternFault(pattern: string): string | undefined {
  if (!/^(\/|\*$)/.test(pattern)) return "must start with '/'";
  if (pattern.length > LONGEST_PATTERN) return `must be at most ${LONGEST_PATTERN} characters`;
  if (/[?#]/.test(pattern))
    return "must be a path alone, with no '?' or '#' (list both paths for an optional part)";
  try {
    compilePattern(pattern);
    return pathMistake(pattern);
  } catch {
    return "must be a pattern such as '/users/:id' or '/api/*', not a regular expression";
  }
}
