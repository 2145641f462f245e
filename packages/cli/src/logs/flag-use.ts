import { counted, formatCount } from 'rate-limiter-report/format';
import type { LineParser, LogRecord, Need } from './entry';
import { factOf, type Fields, type Getter, namedGetter, usualGetter } from './fields';

/** What the flags say of how to read the logs. */
export interface ReadOptions {
  readonly fields: Fields;
  readonly format?: LineParser | undefined;
  readonly trustProxy?: number | readonly string[] | undefined;
}

interface NamedField {
  readonly path: string;
  readonly get: Getter;
  /** The requests that had a value there. */
  found: number;
}

/** Counts what each flag did to the requests that were read, to warn of those that did nothing. */
export class FlagUse {
  /** Requests that `--log-format` read. */
  formatted = 0;
  /** Requests with a forwarded list, those where it was followed, and those where that led to no address. */
  forwarded = 0;
  followed = 0;
  badHops = 0;
  private requests = 0;
  private readonly needed = new Set<Need>(['ip', 'time', 'duration', 'duration_ms']);
  private readonly named = new Map<string, NamedField>();

  constructor(private readonly options: ReadOptions) {
    for (const [what, path] of options.fields)
      this.named.set(what, { path, get: namedGetter(path), found: 0 });
    if (options.trustProxy !== undefined) this.needed.add('header:x-forwarded-for');
  }

  /** Finds `ip`, `time` or a need where `--field` says. A text format without that variable keeps its usual one. */
  getter(what: string): (record: LogRecord, isJson: boolean) => unknown {
    const usual = usualGetter(what);
    const named = this.named.get(what)?.get;
    if (named === undefined) return usual;
    // Loggers leave out what a request lacks, so a JSON field that the user vouches for is absent, not unknown.
    const absent = what.includes(':') ? null : undefined;
    return (record, isJson) => {
      const value = named(record);
      return value !== undefined ? value : isJson ? absent : usual(record);
    };
  }

  noteNeeds(needs: readonly Need[]): void {
    for (const need of needs) this.needed.add(need);
  }

  noteRequest(record: LogRecord): void {
    this.requests++;
    for (const field of this.named.values()) if (typeof factOf(field.get(record)) === 'string') field.found++;
  }

  warnings(): string[] {
    const warnings: string[] = [];
    if (this.options.format !== undefined && this.formatted === 0) {
      warnings.push(
        '--log-format had no effect: it matched no line, so the lines were read as a built-in format. Check that it is the format that wrote this log.',
      );
    }
    for (const [what, { path, found }] of this.named) {
      const flag = `--field ${what}=${path}`;
      if (!this.needed.has(what)) warnings.push(`${flag} had no effect: no rule needs ${what}.`);
      else if (found === 0) {
        warnings.push(
          `${flag} had no effect: no line has a value for ${path}. Check the name. For a text log, --log-format names the fields.`,
        );
      } else if (what === 'ip' && found < this.requests) {
        warnings.push(
          `${flag} found no value in ${formatCount(this.requests - found)} of ${counted(this.requests, 'request')}, which were counted by the address that they connected from.`,
        );
      }
    }
    return [...warnings, ...this.proxyWarnings()];
  }

  private proxyWarnings(): string[] {
    const { trustProxy } = this.options;
    if (trustProxy === undefined || trustProxy === 0) return [];
    if (this.forwarded === 0) {
      return [
        '--trust-proxy had no effect: no line has a forwarded list. If the log records X-Forwarded-For, say where with --log-format or --field header:x-forwarded-for=NAME.',
      ];
    }
    if (this.badHops > 0) {
      return [
        `In ${counted(this.badHops, 'request')}, --trust-proxy led to a forwarded entry that is no address. Those were counted by the proxy's address, as the limiter would count them.`,
      ];
    }
    return this.followed > 0
      ? []
      : ['--trust-proxy had no effect: no request with a forwarded list came from one of those addresses.'];
  }
}
