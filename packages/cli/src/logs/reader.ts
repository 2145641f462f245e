import { arrivalFinder } from './arrival';
import { clientFinder, FORWARDED_FOR } from './client';
import { ClientAudit } from './client-audit';
import { combinedReader, combinedRecord } from './combined';
import {
  detachedEntry,
  type Entry,
  type Fact,
  type LineParser,
  type LineReader,
  type LogRecord,
  type Need,
  NO_FACTS,
} from './entry';
import { explainUnknown, FORMATS_ADVICE, lacking } from './explain';
import { factGetter } from './fields';
import { FlagUse, type ReadOptions } from './flag-use';
import { asideOf, jsonRecord } from './json';
import { withoutPrefix } from './prefixes';
import { TEXT_FORMATS } from './text-formats';

const TEXT_PARSERS: readonly LineParser[] = [combinedRecord, ...TEXT_FORMATS];

type FactsGetter = (record: LogRecord, isJson: boolean) => Fact[];

function factsGetter(needs: readonly Need[], use: FlagUse): FactsGetter {
  const [ofJson, ofText] = [true, false].map((isJson) =>
    needs.map((need) => {
      const get = use.getter(need);
      return factGetter(need, (record) => get(record, isJson));
    }),
  );
  return (record, isJson) =>
    needs.length === 0 ? NO_FACTS : (isJson ? ofJson : ofText)!.map((get) => get(record));
}

/** Each line shows its own format, so a log whose format was changed midway reads whole. */
export function lineReader(
  needs: readonly Need[],
  options: ReadOptions,
  use: FlagUse = new FlagUse(options),
  audit: ClientAudit = new ClientAudit(options),
): LineReader {
  const { fields, format, trustProxy } = options;
  use.noteNeeds(needs);
  const clientOf = clientFinder(options, use);
  const timeOf = arrivalFinder(options, use);
  const factsOf = factsGetter(needs, use);
  const isPlain = fields.size === 0 && format === undefined && !trustProxy && !needs.includes(FORWARDED_FOR);
  const readPlain = isPlain ? combinedReader(needs) : undefined;

  function entryOf(record: LogRecord | undefined, isJson: boolean): Entry | undefined {
    if (record === undefined) return undefined;
    const timeMs = timeOf(record, isJson);
    const client = timeMs === undefined ? undefined : clientOf(record, isJson);
    if (timeMs === undefined || client === undefined) return undefined;
    use.noteRequest(record);
    if (client.hops.length > 0) use.forwarded++;
    if (client.followed > 0) use.followed++;
    if (client.isBadHop) use.badHops++;
    if (audit.isDue) audit.examine(record, client);
    else audit.skip();
    return detachedEntry(timeMs, client.ip, factsOf(record, isJson));
  }

  function read(line: string, columns?: LineParser): Entry | string | undefined {
    let entry = format && entryOf(format(line), false);
    if (entry !== undefined) {
      use.formatted++;
      return entry;
    }
    if (line.startsWith('{')) {
      const record = jsonRecord(line);
      return record && (asideOf(record) ?? entryOf(record, true));
    }
    entry = columns && entryOf(columns(line), false);
    if (entry !== undefined) return entry;
    entry = audit.isDue ? undefined : readPlain?.(line);
    if (entry !== undefined) audit.skip();
    for (let i = 0; entry === undefined && i < TEXT_PARSERS.length; i++)
      entry = entryOf(TEXT_PARSERS[i]!(line), false);
    return entry;
  }

  function causeOf(line: string, columns: LineParser | undefined): string {
    const declared = (format ?? columns)?.(line);
    const isJson = declared === undefined && line.startsWith('{');
    const inner = declared === undefined ? withoutPrefix(line) : undefined;
    // Only the start matters, and cutting it bounds the depth.
    if (inner !== undefined && !isJson)
      return causeOf(inner.startsWith('{') ? inner : inner.slice(0, 4096), columns);
    const mismatch = format !== undefined && declared === undefined ? 'It does not match --log-format. ' : '';
    const record = declared ?? (isJson ? jsonRecord(line) : combinedRecord(line));
    if (record === undefined) return mismatch + explainUnknown(line);
    const missing = lacking(clientOf(record, isJson) !== undefined, timeOf(record, isJson) !== undefined);
    const named = ['ip', 'time']
      .filter((what) => fields.has(what))
      .map((what) => `--field ${what}=${fields.get(what)}`);
    return `${mismatch}It has ${missing} where ${named.length > 0 ? `${named.join(' ')} or ` : ''}its format should have one.`;
  }

  return Object.assign(read, {
    explain: (line: string, columns?: LineParser): string => `${causeOf(line, columns)} ${FORMATS_ADVICE}`,
  });
}
