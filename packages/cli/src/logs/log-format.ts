import { UsageError } from '../failure';
import { splitOffPeer } from './addresses';
import { apacheTemplate, hasTimeParts, joinTime } from './apache-format';
import { readDirective } from './directive';
import type { LineParser } from './entry';
import type { Fields } from './fields';
import { type Template, templateOf, templateParser } from './template';

const ADDRESSES = ['remote_addr', 'remote_host', 'realip_remote_addr', 'proxy_protocol_addr'];
const LISTS = ['http_x_forwarded_for', 'proxy_add_x_forwarded_for'];
const TIMES = ['msec', 'time_iso8601', 'time_local'];

const ADVICE = {
  nginx: { ip: '$remote_addr or $http_x_forwarded_for', time: '$time_local, $time_iso8601 or $msec' },
  apache: { ip: '%h, %a or %{X-Forwarded-For}i', time: '%t, with the whole date and the seconds' },
};

/** In a format that is shaped like JSON, `--field` may name a key in place of its variable. */
function keysNamed(template: Template, fields: Fields): [key: string, variable: string][] {
  const named = [...fields.values()];
  return template.flatMap((variable, i): [string, string][] => {
    const key = i % 2 === 1 ? /"([^"]+)"\s*:\s*"?$/.exec(template[i - 1]!)?.[1] : undefined;
    return key !== undefined && named.includes(key) ? [[key, variable]] : [];
  });
}

/** The parser for `--log-format`. Throws if no line of that format could be replayed. */
export function logFormatOf(given: string, fields: Fields): LineParser {
  const { text, escape, server } = readDirective(given);
  const template = server === 'nginx' ? templateOf(text) : apacheTemplate(text);
  const names = template.filter((_, i) => i % 2 === 1);
  if (names.length === 0) {
    throw new UsageError(
      '--log-format has no variable. Give the format itself, in single quotes so that the shell leaves each $ alone.',
    );
  }
  const keys = keysNamed(template, fields);
  const known = [...names, ...keys.map(([key]) => key)];
  const hasParts = hasTimeParts(names);
  function check(what: 'ip' | 'time', noun: string, usual: readonly string[]): void {
    const named = fields.get(what)?.replace(/^\$/, '');
    if (known.some((name) => name === named || usual.includes(name))) return;
    throw new UsageError(
      `--log-format has no ${noun}. It needs ${ADVICE[server][what]}, or --field ${what}=NAME with one of its variables.`,
    );
  }
  check('ip', 'client address', [...ADDRESSES, ...LISTS]);
  if (!hasParts) check('time', 'time', TIMES);

  const parse = templateParser(template, escape);
  const address = ADDRESSES.find((name) => names.includes(name));
  return (line) => {
    const record = parse(line);
    if (record === undefined) return undefined;
    // The null says that the format leaves out the peer, so that the forwarded list stands in for it.
    record.remote_addr = address === undefined ? null : record[address];
    splitOffPeer(record, record.proxy_add_x_forwarded_for);
    if (hasParts) record.time_local ??= joinTime(record);
    for (const [key, variable] of keys) record[key] ??= record[variable];
    return record;
  };
}
