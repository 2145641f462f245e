import type { Group } from './survey';

const HEAVY_SHARE = 0.2;
/** Among fewer clients, a fifth of the requests is nothing unusual. */
const LEAST_CLIENTS = 10;
const FLOOD_FACTOR = 2;
const MOST_PAGES_OF_A_VISIT = 30;
const MOST_FILES_OF_A_PAGE = 300;

/** A client that sent a fifth of the log or more, and is not a visitor. */
export interface HeavyClient {
  readonly key: string;
  readonly requests: number;
  /** It was also at least twice as fast as any ordinary client. */
  readonly isFlood: boolean;
}

/** One person who opens a gallery can send much of a small log: a few pages, and the static files on them. */
function isVisitor(requests: number, staticFiles: number): boolean {
  const pages = requests - staticFiles;
  return (
    pages <= MOST_PAGES_OF_A_VISIT && staticFiles >= pages && staticFiles <= pages * MOST_FILES_OF_A_PAGE
  );
}

export function heavyClients({ peaks, requests }: Group, allRequests: number): HeavyClient[] {
  if (peaks.size < LEAST_CLIENTS) return [];
  const heavy = requests
    .ranked(1 / HEAVY_SHARE)
    .filter(({ count, staticFiles }) => count >= HEAVY_SHARE * allRequests && !isVisitor(count, staticFiles));
  const keys = heavy.map(({ key }) => key);
  return heavy.map(({ key, count }) => ({
    key,
    requests: count,
    isFlood: peaks.standsOut(key, FLOOD_FACTOR, keys),
  }));
}
