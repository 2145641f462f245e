import { IANAZone } from 'luxon';
import { RecentMap } from '../recent-map';

export const DAY_MS = 86_400_000;

const MOST_ZONES = 2000;
/** The periods around one moment span five months at most. */
const MOST_DAYS = 500;

/** Converts between moments and local times. A local time is a date and a time of day, written as if in UTC. */
export class TimeZone {
  /** Reading an offset costs more than a whole decision, and all clients of a zone need those of the same days. */
  private readonly offsetsByDay = new RecentMap<number, number>(MOST_DAYS);

  constructor(private readonly zone: IANAZone) {}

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
    return this.zone.name === 'utc' ? 0 : Math.round(this.zone.offset(epochMs) * 60_000);
  }
}

const zones = new RecentMap<string, TimeZone>(MOST_ZONES);

/** Gives nothing if the name is no IANA time zone. */
export function timeZoneNamed(name: string): TimeZone | undefined {
  // Luxon keeps a formatter for each spelling for good, and a client may choose the letter case.
  const id = name.toLowerCase();
  const known = zones.get(id);
  if (known !== undefined) return known;
  const zone = new IANAZone(id);
  return zone.isValid ? zones.set(id, new TimeZone(zone)) : undefined;
}
