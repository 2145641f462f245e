import { RecentMap } from '../recent-map';

export const DAY_MS = 86_400_000;

const MOST_ZONES = 2000;
/** The periods around one moment span five months at most. */
const MOST_DAYS = 500;
/** `Intl` throws for a moment that a `Date` cannot hold. */
const LAST_DATE_MS = 8.64e15;
/** As in `GMT-03:30`. An offset of zero may be written as `GMT` alone. */
const OFFSET = /GMT(\D)(\d\d):(\d\d)(?::(\d\d))?/;

/** Converts between moments and local times. A local time is a date and a time of day, written as if in UTC. */
export class TimeZone {
  /** Reading an offset costs more than a whole decision, and all clients of a zone need those of the same days. */
  private readonly offsetsByDay = new RecentMap<number, number>(MOST_DAYS);

  /** UTC needs no format. The first one that a process makes takes many milliseconds. */
  constructor(private readonly offsetFormat?: Intl.DateTimeFormat) {}

  /** For a moment of any year, which other clients are unlikely to share. */
  localTimeOf(epochMs: number): number {
    return epochMs + this.readOffsetMs(epochMs);
  }

  /** A time that comes twice counts the first time. One that the clocks skip moves on by as much as they do. */
  momentOf(localMs: number): number {
    const before = this.offsetMs(localMs - DAY_MS);
    if (this.offsetMs(localMs - before) === before) return localMs - before;
    const after = this.offsetMs(localMs + DAY_MS);
    return localMs - (this.offsetMs(localMs - after) === after ? after : before);
  }

  private offsetMs(epochMs: number): number {
    const day = Math.floor(epochMs / DAY_MS);
    const offsetMs = this.offsetAtStartOf(day);
    return offsetMs === this.offsetAtStartOf(day + 1) ? offsetMs : this.readOffsetMs(epochMs);
  }

  private offsetAtStartOf(day: number): number {
    return this.offsetsByDay.get(day) ?? this.offsetsByDay.set(day, this.readOffsetMs(day * DAY_MS));
  }

  private readOffsetMs(epochMs: number): number {
    if (this.offsetFormat === undefined) return 0;
    if (!(Math.abs(epochMs) <= LAST_DATE_MS)) return NaN;
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      OFFSET.exec(this.offsetFormat.format(epochMs)) ?? [];
    const offsetMs = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === '+' ? offsetMs : 0 - offsetMs;
  }
}

/** `Intl` takes these too, but reads 'BST' as Dhaka, and 'EST' as a zone without summer time. */
export function isAbbreviation(name: string): boolean {
  return /^(?!gmt|uct)[a-z]{2}t$/i.test(name);
}

const zones = new RecentMap<string, TimeZone>(MOST_ZONES);

/** Gives nothing if the name is no IANA time zone. */
export function timeZoneNamed(name: string): TimeZone | undefined {
  // A client may choose the letter case, and each spelling would otherwise get a format of its own.
  const id = name.toLowerCase();
  const known = zones.get(id);
  if (known !== undefined) return known;
  if (id === 'utc') return zones.set(id, new TimeZone());
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: id, timeZoneName: 'longOffset' });
    return zones.set(id, new TimeZone(format));
  } catch {
    return undefined;
  }
}
