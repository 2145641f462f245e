export const START_MS = Date.UTC(2025, 0, 29);
export const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64) Firefox/134.0';
export const FLOODER = '203.0.113.66';
const DAY_S = 86_400;

export function logLine(seconds: number, ip: string, path = '/', agent = BROWSER): string {
  const [, day, month, year, clock] = new Date(START_MS + seconds * 1000).toUTCString().split(' ');
  return `${ip} - - [${day}/${month}/${year}:${clock} +0000] "GET ${path} HTTP/1.1" 200 1 "-" "${agent}"\n`;
}

interface Site {
  readonly clients: number;
  readonly seed?: number;
  /** The share of the clients that open a page with 40 to 120 images. */
  readonly galleries?: number;
}

/** A day of visits. Most clients fetch a feed, and the others load pages with their styles and images. */
export function browsing({ clients, seed = 1, galleries = 0.008 }: Site): string[] {
  let state = seed;
  const random = (): number => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const lines: string[] = [];
  for (let n = 0; n < clients; n++) {
    const ip = `198.18.${n >> 8}.${n & 255}`;
    let seconds = Math.floor(random() * DAY_S);
    const opensGallery = Math.floor((n + 1) * galleries) > Math.floor(n * galleries);
    if (!opensGallery && random() < 0.6) {
      lines.push(logLine(seconds, ip, '/feed', 'Feed reader'));
      continue;
    }
    for (let page = 0; page === 0 || random() < 0.4; page++) {
      const images = Math.floor(opensGallery && page === 0 ? 40 + random() * 80 : 2 + random() * 10);
      lines.push(logLine(seconds, ip, `/page/${page}`), logLine(seconds, ip, '/site.css'));
      for (let i = 0; i < images; i++) lines.push(logLine(seconds + (i % 3), ip, `/images/${i}.png?v=2`));
      seconds += 15 + Math.floor(random() * 90);
    }
  }
  return lines;
}

/** The lines of one client that come to 30% of the log, once they are added to `lines`. */
export function flood(lines: readonly string[], spanSeconds: number, path = '/login'): string[] {
  const count = Math.round((lines.length * 3) / 7);
  return Array.from({ length: count }, (_, i) =>
    logLine(Math.floor((i * spanSeconds) / count), FLOODER, path, 'flood/1.0'),
  );
}
