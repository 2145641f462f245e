import type { Calendar } from '../algorithms/algorithm';
import { isTimeZone, type Period, readPeriod } from '../algorithms/calendar';
import type { RequestContext } from '../keys/request-context';
import { adopt, after, mapAll } from '../maybe-promise';
import { isDate } from '../options/values';
import { RecentMap } from '../recent-map';
import { anchorAdvice, localAnchorOf, readAnchor } from './calendar-values';
import { attrNamedBy, callIfKnown, FieldReader, isAbsent, type Source, type WarnOnce } from './field-reader';
import type { ParsedRule } from './schema';
import { zoneAdvice } from './zone-names';

/** Working out a calendar takes longer than a decision, so those of recent clients are kept: at least half this many. */
const MOST_CALENDARS = 250_000;
const UNKNOWN: Calendar = { period: 'month', timeZone: 'UTC', unknown: true, assumed: true };
const UNKNOWN_PERIODS = {
  day: { ...UNKNOWN, period: 'day' },
  week: { ...UNKNOWN, period: 'week' },
  month: UNKNOWN,
} as const;
const INSTEAD = {
  anchor: 'it follows the stored period, or else the calendar',
  timeZone: 'it follows the stored period, or else UTC',
};

function readZone(value: unknown): string | undefined {
  return typeof value === 'string' && value.length <= 64 && isTimeZone(value.trim())
    ? value.trim()
    : undefined;
}

/** Tells values apart without reading them, which is slow for text. Any other object is invalid, and is never kept. */
function idOf(value: unknown): string {
  if (isAbsent(value)) return value === null ? 'null' : '';
  if (isDate(value)) return `date ${value.getTime()}`;
  return typeof value === 'object' ? 'object' : `${typeof value} ${String(value)}`;
}

/** The calendar of a `calendar-window` rule, which may differ from one client to the next. */
export class CalendarSource {
  private readonly sources: Source<unknown>[];
  private readonly zones: FieldReader<string>;
  private readonly anchors: FieldReader<number | string>;
  private readonly calendars = new RecentMap<string, Calendar>(MOST_CALENDARS);
  private readonly fixed: Calendar | undefined;

  constructor(
    private readonly rule: ParsedRule & { name: string },
    private readonly warnOnce: WarnOnce | undefined,
  ) {
    const { name, window, timeZone, anchor } = rule;
    const periods = new FieldReader(name, 'window', readPeriod, () => "must be 'day', 'week' or 'month'");
    this.zones = new FieldReader(name, 'timeZone', readZone, zoneAdvice);
    this.anchors = new FieldReader(name, 'anchor', readAnchor, anchorAdvice);
    this.sources = [
      typeof window === 'function' ? periods.call(window) : (): unknown => window,
      this.sourceOf('timeZone'),
      this.sourceOf('anchor'),
    ];
    const personal =
      typeof anchor === 'function' || [timeZone, anchor].some((field) => attrNamedBy(field) !== undefined);
    if (!personal && typeof window !== 'function')
      this.fixed = this.calendarOf(window as Period, timeZone, anchor);
  }

  readonly of: Source<Calendar> = (context) =>
    this.fixed ??
    after(
      mapAll(this.sources, (source) => source(context)),
      ([period, zone, anchor]) =>
        this.lacks(zone, anchor) && context.partial
          ? UNKNOWN_PERIODS[period as Period]
          : this.cached(period as Period, zone, anchor),
    );

  /** For reading the usage. The calendar's own periods in place of a client's would hide a count that still holds. */
  readonly ifKnown: Source<Calendar> = async (context) => {
    const { anchor, timeZone } = this.rule;
    const names = [anchor, timeZone].flatMap((field) => attrNamedBy(field) ?? []);
    if (names.some((name) => context.attrs[name] === undefined)) return UNKNOWN;
    if (typeof anchor !== 'function') return this.of(context);
    // A function that reads the request gives a bare key its default, and no sign of that.
    if (context.bare) return UNKNOWN;
    const check = (value: unknown): unknown => (isAbsent(value) ? value : this.anchors.check(value));
    const given = await callIfKnown(anchor, context, check);
    if (given === undefined) return UNKNOWN;
    const [period, zone] = this.sources as [Source<Period>, Source<unknown>];
    return this.calendarOf(await period(context), zone(context), given);
  };

  /** Whether the client's own zone or anchor is missing. `null` says that it has none. */
  private lacks(zone: unknown, anchor: unknown): boolean {
    const isMissing = (field: unknown, value: unknown): boolean =>
      field !== undefined && (value === undefined || value === '');
    return isMissing(this.rule.timeZone, zone) || isMissing(this.rule.anchor, anchor);
  }

  private cached(period: Period, zone: unknown, anchor: unknown): Calendar {
    const id = `${period}\n${idOf(zone)}\n${idOf(anchor)}`;
    return this.calendars.get(id) ?? this.calendars.set(id, this.calendarOf(period, zone, anchor));
  }

  private calendarOf(period: Period, zone: unknown, anchor: unknown): Calendar {
    const timeZone = isAbsent(zone) ? 'UTC' : this.zones.check(zone, attrNamedBy(this.rule.timeZone));
    const assumed = this.lacks(zone, anchor);
    if (isAbsent(anchor)) return { period, timeZone, assumed };
    return {
      period,
      timeZone,
      assumed,
      localAnchor: localAnchorOf(this.anchors.check(anchor, attrNamedBy(this.rule.anchor)), timeZone),
    };
  }

  private sourceOf(option: keyof typeof INSTEAD): Source<unknown> {
    const { name, [option]: field } = this.rule;
    const attr = attrNamedBy(field);
    const origin = attr === undefined ? 'a function' : `the attribute "${attr}"`;
    const message =
      `Rule ${JSON.stringify(name)} takes its "${option}" from ${origin}. A request came without a value, so ` +
      `${INSTEAD[option]}. Give null where that is meant, or leave such requests out with "match".`;
    const noted = (value: unknown, { bare }: RequestContext): unknown => {
      if (!bare && (value === undefined || value === ''))
        this.warnOnce?.(name, option, 'ATTRIBUTE_MISSING', message);
      return value;
    };
    if (typeof field === 'function')
      return (context) =>
        after(adopt(field(context.request, context.attrs)), (value) => noted(value, context));
    return attr === undefined
      ? (): unknown => field
      : (context): unknown => noted(context.attrs[attr], context);
  }
}
