import type { Admin } from 'rate-limiter-limiter/admin';
import type { Naming } from './clients/types';
import type { Figures } from './figures/types';
import { Who } from './figures/who';

/** Adds to each row what was seen of who uses its key. */
export async function withNames<Row extends { rule: string; key: string | null }>(
  admin: Admin,
  figures: Figures,
  rows: readonly Row[],
): Promise<(Row & Naming)[]> {
  if (rows.length === 0) return [];
  const counters = rows.map(({ rule, key }) => ({ rule, key: key ?? '' }));
  const usersOf = new Who(admin.rules()).usersOf(counters, (await figures.seen()).sightings);
  return rows.map((row, i) => {
    const { label, shared } = usersOf(counters[i]!);
    return { ...row, label, shared };
  });
}
