import { Presets, SingleBar } from 'cli-progress';
import { formatCount } from 'rate-limiter-report/format';
import type { LogFile } from '../logs/log-file';
import type { Io } from '../terminal';

const REDRAW_MS = 100;

/** Shows how far `work` has read, if standard error is a terminal. `work` may name what it does after reading. */
export async function withProgress<T>(
  io: Io,
  files: readonly LogFile[],
  work: (announce: (stage: string) => void) => Promise<T>,
): Promise<T> {
  if (!io.stderr.isTTY) return work(() => undefined);
  const sum = (part: (file: LogFile) => number): number =>
    files.reduce((total, file) => total + part(file), 0);
  const hasEnd = files.every(({ bytes }) => bytes !== undefined);
  const format = `${hasEnd ? '{bar} {percentage}%  ' : ''}{requests} requests{stage}`;
  let stage = '';
  // `linewrap` leaves the terminal's modes alone, so Ctrl-C has nothing to restore.
  const bar = new SingleBar(
    { stream: io.stderr, format, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  const done = (): Record<string, string> => ({ requests: formatCount(sum((file) => file.requests)), stage });
  bar.start(
    Math.max(
      1,
      sum((file) => file.bytes ?? 0),
    ),
    0,
    done(),
  );
  const timer = setInterval(() => bar.update(hasEnd ? sum((file) => file.bytesRead) : 0, done()), REDRAW_MS);
  try {
    return await work((text) => (stage = `, ${text}`));
  } finally {
    clearInterval(timer);
    bar.stop();
  }
}
