import { isAbbreviation } from '../algorithms/time-zone';

export const ZONE_ADVICE = "must be an IANA time zone, such as 'Europe/Paris'";

/** The zones that people mean by the common abbreviations. */
const MEANINGS: readonly [abbreviation: RegExp, zones: readonly string[]][] = [
  [/^BST$/, ['Europe/London', 'Asia/Dhaka']],
  [/^IST$/, ['Asia/Kolkata', 'Europe/Dublin', 'Asia/Jerusalem']],
  [/^C[SD]T$/, ['America/Chicago', 'Asia/Shanghai', 'America/Havana']],
  [/^E[SD]T$/, ['America/New_York', 'America/Panama']],
  [/^M[SD]T$/, ['America/Denver', 'America/Phoenix']],
  [/^P[SD]T$/, ['America/Los_Angeles', 'Asia/Manila']],
  [/^A[SD]T$/, ['America/Halifax', 'America/Puerto_Rico', 'Asia/Riyadh']],
  [/^[CM]ES?T$/, ['Europe/Paris', 'Africa/Algiers']],
  [/^EES?T$/, ['Europe/Athens', 'Africa/Cairo']],
  [/^WES?T$/, ['Europe/Lisbon']],
  [/^AE[SD]?T$/, ['Australia/Sydney', 'Australia/Brisbane']],
  [/^JST$/, ['Asia/Tokyo']],
  [/^HST$/, ['Pacific/Honolulu']],
];

export function zoneAdvice(value: unknown): string {
  const name = typeof value === 'string' ? value.trim().toUpperCase() : '';
  const zones = MEANINGS.find(([abbreviation]) => abbreviation.test(name))?.[1];
  if (zones === undefined) return isAbbreviation(name) ? `${ZONE_ADVICE}, not an abbreviation` : ZONE_ADVICE;
  const names = zones.map((zone) => `'${zone}'`).join(' or ');
  return `must be an IANA time zone, since an abbreviation can mean several: write ${names}`;
}
