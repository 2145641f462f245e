const COLOUR = String.raw`(?:\x1b\[[\d;]{0,20}m){0,3}`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d)`;
const SYSLOG_TIME = String.raw`(?:[A-Z][a-z]{2} [ \d]?\d [\d:.]{8,15}|${ISO_TIME})`;
const PROGRAM = String.raw`[A-Za-z][\w./-]{0,63}(?:\[\d{1,10}\])?:`;

const PREFIX = new RegExp(
  `^(?:${[
    // docker compose logs
    String.raw`${COLOUR}[\w.-]{1,255} {1,255}${COLOUR}\|${COLOUR} ?${COLOUR}`,
    // kubectl logs --prefix
    String.raw`\[pod/[^\s\]]{1,512}\]`,
    // Syslog as in RFC 5424, then as in RFC 3164, its files and journalctl
    String.raw`<\d{1,3}>1 (?:\S{1,255} ){5}(?:-|(?:\[[^\]]{1,1024}\]){1,8})`,
    String.raw`(?:<\d{1,3}>)?${SYSLOG_TIME} (?:\S{1,255} )?${PROGRAM}(?= )`,
    String.raw`[A-Za-z][\w.-]{0,63}\[\d{1,10}\]:`,
    String.raw`<\d{1,3}>`,
    // --timestamps, of docker and of kubectl
    `${ISO_TIME}(?= |$)`,
  ].join('|')})`,
);

/** Enough for a container's name, a timestamp and syslog's header on one line. */
export const MOST_PREFIXES = 4;

/** The line without the first thing that a log collector put before it, or `undefined` if there is no such thing. */
export function withoutPrefix(line: string): string | undefined {
  const prefix = PREFIX.exec(line);
  return prefix === null ? undefined : line.slice(prefix[0].length).trimStart();
}
