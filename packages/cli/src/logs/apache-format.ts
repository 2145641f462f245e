import type { LogRecord } from './entry';
import type { Template } from './template';

const DIRECTIVE = /%%|%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^t[io]|[A-Za-z])/g;

const VARIABLES: Readonly<Record<string, string>> = {
  a: 'remote_addr',
  h: 'remote_host',
  u: 'remote_user',
  r: 'request',
  m: 'request_method',
  U: 'uri',
  q: 'args',
  s: 'status',
  v: 'server_name',
  V: 'host',
};
const PREFIXES: Readonly<Record<string, string>> = {
  i: 'http_',
  o: 'sent_http_',
  C: 'cookie_',
  e: '',
  n: '',
};

const DURATIONS: Readonly<Record<string, string>> = {
  s: 'request_time',
  ms: 'request_time_ms',
  us: 'request_time_us',
};

/** Apache's times are those of the arrival, unless they start with `end`. */
function logsOnlyEnd(text: string): boolean {
  return [...text.matchAll(DIRECTIVE)].every(
    ([, argument = '', letter]) => letter !== 't' || /^end|_frac$|^%z$/.test(argument),
  );
}

/** The parts of a strftime format become variables, which `joinTime` puts together again. */
function timeTemplate(argument: string | undefined): Template {
  const format = argument?.replace(/^(begin|end)(:|$)/, '') ?? '';
  if (format === '') return ['[', 'time_local', ']'];
  if (/^([mu]?sec|%s)$/.test(format)) return ['', 'msec', ''];
  if (/^[mu]sec_frac$/.test(format)) return ['', '%f', ''];
  return format
    .replaceAll('%F', '%Y-%m-%d')
    .replaceAll('%T', '%H:%M:%S')
    .split(/(%[A-Za-z])/);
}

function variableOf(letter: string, argument: string | undefined): string {
  if (letter === 'a' && argument === 'c') return 'realip_remote_addr';
  const prefix = PREFIXES[letter];
  if (prefix === undefined || argument === undefined) return VARIABLES[letter] ?? `apache_${letter}`;
  return prefix === '' ? argument : prefix + argument.toLowerCase().replaceAll('-', '_');
}

/** Reads Apache's notation, and names each field as nginx does. */
export function apacheTemplate(text: string): Template {
  const template = [''];
  function append([literal, ...rest]: Template): void {
    template.push(template.pop()! + literal!, ...rest);
  }
  const isEnd = logsOnlyEnd(text);
  let from = 0;
  for (const { 0: all, 1: argument, 2: letter, index } of text.matchAll(DIRECTIVE)) {
    append([text.slice(from, index)]);
    if (letter === undefined) append(['%']);
    else if (letter === 't') {
      const isSpare = !isEnd && argument?.startsWith('end') === true;
      append(timeTemplate(argument).map((part, i) => (isSpare && i % 2 === 1 ? `end_${part}` : part)));
    } else {
      const unit = letter === 'D' ? 'us' : letter === 'T' ? (argument ?? 's') : '';
      append(['', (isEnd ? DURATIONS[unit] : undefined) ?? variableOf(letter, argument), '']);
    }
    from = index + all.length;
  }
  append([text.slice(from)]);
  return template;
}

export function hasTimeParts(names: readonly string[]): boolean {
  const has = (name: string): boolean => names.includes(name);
  return ['%Y', '%d', '%H', '%M', '%S'].every(has) && ['%m', '%b'].some(has);
}

export function joinTime(record: LogRecord): string {
  const part = (letter: string): string => (record[`%${letter}`] as string | undefined) ?? '';
  const date = part('b')
    ? `${part('d')}/${part('b')}/${part('Y')}:`
    : `${part('Y')}-${part('m')}-${part('d')}T`;
  return `${date}${part('H')}:${part('M')}:${part('S')}${part('f') && `.${part('f')}`}${part('z')}`;
}
