import type { Group } from './survey';

const HEAVY_SHARE = 0.2;
/** Among fewer clients, a fifth of the requests is nothing unusual. */
const LEAST_CLIENTS = 10;
const FLOOD_FACTOR = 3;
/** One visitor who opens a gallery can be far above the rest of a small log. */
const FLOOD_FACTOR_FOR_PAGE_LOADS = 10;

/** A client that sent a fifth of the log or more. */
export interface HeavyClient {
  readonly key: string;
  readonly requests: number;
  /** It was also several times as fast as any ordinary client. */
  readonly isFlood: boolean;
}

export function heavyClients({ peaks, requests, staticFiles }: Group, allRequests: number): HeavyClient[] {
  if (peaks.size < LEAST_CLIENTS) return [];
  const heavy = requests.top().clients.filter(({ count }) => count >= HEAVY_SHARE * allRequests);
  const keys = heavy.map(({ key }) => key);
  return heavy.map(({ key, count }) => {
    // A client that asks for nothing but static files loads no page.
    const staticShare = staticFiles.countOf(key) / count;
    const factor = staticShare >= 0.5 && staticShare < 0.99 ? FLOOD_FACTOR_FOR_PAGE_LOADS : FLOOD_FACTOR;
    return { key, requests: count, isFlood: peaks.standsOut(key, factor, keys) };
  });
}
