import { looksForwarded, splitOffPeer } from './addresses';
import type { LineParser, LogRecord } from './entry';
import { type Escape, UNESCAPE } from './escapes';
import { templateOf, templateParser } from './template';
import { cloudFrontRecord } from './w3c';

interface TextFormat {
  /** The line in nginx's notation. */
  readonly template: string;
  readonly escape: Escape;
  /** Finishes the record. It answers `false` if the line is no HTTP request in this format after all. */
  readonly adapt: (record: Record<string, string>) => boolean;
}

const ORIGIN = /^(\S+ )[a-z]+:\/\/([^/?\s]*)\/?/i;
/** It follows the certificate and the rule's priority. The last match counts, since a client writes the trace ID. */
const REQUEST_CREATION_TIME = /^.*" (?:-?\d+|-) (\d{4}-[\d-]{5}T[\d:.]{8,18}Z)(?= |$)/;
const PRODUCT = /^[A-Za-z][\w.-]*\/\d/;

/** Load balancers log a whole URL, where the server behind them sees a path. */
function dropOrigin(record: LogRecord, request: string): void {
  const origin = ORIGIN.exec(request);
  record.request = origin === null ? request : `${origin[1]}/${request.slice(origin[0].length)}`;
  if (origin !== null) record.http_host = origin[2]!.replace(/:(80|443)$/, '');
}

function adaptAws(record: Record<string, string>): boolean {
  dropOrigin(record, record.request!);
  return true;
}

/** The first time on an ALB line is the response's. A Classic ELB has the request's there. */
function adaptAlb(record: Record<string, string>): boolean {
  // A Classic line has no type, but a collector's prefix may stand in its place.
  if (!/^\w+$/.test(record.type!)) return false;
  const created = REQUEST_CREATION_TIME.exec(record.rest!)?.[1];
  if (created !== undefined) record.time = created;
  else {
    // Older lines have only the three stages, with -1 for one that was not reached.
    const stages = [
      record.request_processing_time,
      record.target_processing_time,
      record.response_processing_time,
    ];
    record.request_time = String(stages.reduce((sum, stage) => sum + Math.max(0, Number(stage)), 0));
  }
  delete record.rest;
  return adaptAws(record);
}

function adaptEnvoy(record: Record<string, string>): boolean {
  splitOffPeer(record, record.x_forwarded_for);
  // This request line marks a TCP connection.
  return record.request !== '- - -' || record.status !== '0';
}

/** The rest of the line is `{request captures} {response captures} "request"`, each list being optional. */
function adaptHaproxy(record: Record<string, string>): boolean {
  const rest = record.rest!;
  const quote = rest.indexOf('"');
  if (quote < 0 || record.timers!.split('/').length !== 5) return false;
  // HAProxy cuts long lines short, so the closing quote may be missing.
  dropOrigin(record, UNESCAPE.hash(rest.slice(quote + 1).split('"', 1)[0]!));
  if (record.status === '-1') record.status = '-';
  const captures = rest.startsWith('{') ? rest.slice(1, rest.indexOf('}')).split('|').map(UNESCAPE.hash) : [];
  for (const [i, value] of captures.entries()) {
    record[`capture${i + 1}`] = value;
    // The log does not name the captured headers, so these two are known by their looks.
    if (looksForwarded(value)) record.http_x_forwarded_for = value;
    else if (PRODUCT.test(value)) record.http_user_agent ??= value;
  }
  delete record.rest;
  return true;
}

const AWS =
  '$time $elb $remote_addr:$remote_port $target $request_processing_time $target_processing_time ' +
  '$response_processing_time $status $target_status_code $received_bytes $sent_bytes "$request" "$http_user_agent"';
const ENVOY =
  '[$time] "$request" $status $details "$x_forwarded_for" "$http_user_agent" "$http_x_request_id" "$http_host" ' +
  '"$upstream_host"';
const ISTIO =
  '[$time] "$request" $status $details "$upstream_transport_failure_reason" $sizes "$x_forwarded_for" ' +
  '"$http_user_agent" "$http_x_request_id" "$http_host" "$upstream_host" $cluster $local_address ' +
  '$downstream_local_address $remote_addr $requested_server_name';
const HAPROXY =
  '$remote_addr:$remote_port [$time] $frontend $backend/$server $timers $status $bytes_read $request_cookie ' +
  '$response_cookie $termination_state $connections $queues $rest';

const FORMATS: readonly TextFormat[] = [
  { template: HAPROXY, escape: 'none', adapt: adaptHaproxy },
  { template: ISTIO, escape: 'none', adapt: adaptEnvoy },
  // An Istio line that is cut short must not pass for Envoy's, whose quoted fields come one place earlier.
  {
    template: ENVOY,
    escape: 'none',
    adapt: (record) => adaptEnvoy(record) && / \d+ \d+ \d+ \S+$/.test(record.details!),
  },
  { template: `$type ${AWS}$rest`, escape: 'backslash', adapt: adaptAlb },
  { template: AWS, escape: 'backslash', adapt: adaptAws },
];

function parserOf({ template, escape, adapt }: TextFormat): LineParser {
  const parse = templateParser(templateOf(template), escape);
  return (line) => {
    const record = parse(line);
    return record !== undefined && adapt(record as Record<string, string>) ? record : undefined;
  };
}

/** The text formats that need no flag, beside the common and combined ones. */
export const TEXT_FORMATS: readonly LineParser[] = [...FORMATS.map(parserOf), cloudFrontRecord];
