import { parseObject } from './json';
import { LONGEST_LINE } from './lines';

const CRI = /^\uFEFF?\d{4}-\d\d-\d\dT\S{8,30} (stdout|stderr) ([PF])(?::\S*)?(?: |$)/;
const DOCKER = /^\uFEFF?\{ ?"log": ?"/;

/** Takes a program's own lines out of Docker's json-file and Kubernetes' CRI lines, and joins those that were split. */
export class ContainerLines {
  /** The start of an unfinished line, for stdout and for stderr. */
  private readonly unfinished = new Map<string, string>();

  /** Answers `undefined` for a piece that does not end its line. Any other kind of line comes back as it is. */
  unwrap(line: string): string | undefined {
    // This spares most other lines both patterns.
    if (line[0] !== '{' && line[4] !== '-' && line[0] !== '\uFEFF') return line;
    const cri = CRI.exec(line);
    if (cri !== null) return this.join(cri[1]!, line.slice(cri[0].length), cri[2] === 'F');
    const { log, stream } = (DOCKER.test(line) ? parseObject(line.trim()) : undefined) ?? {};
    if (typeof log !== 'string' || (stream !== 'stdout' && stream !== 'stderr')) return line;
    return this.join(stream, log, log.endsWith('\n'));
  }

  /** The lines that the log ended in the middle of. */
  flush(): string[] {
    const lines = [...this.unfinished.values()];
    this.unfinished.clear();
    return lines;
  }

  private join(stream: string, piece: string, isLast: boolean): string | undefined {
    const start = this.unfinished.get(stream) ?? '';
    // A line that is already too long to be read need not grow.
    const line = start.length > LONGEST_LINE ? start : start + piece;
    if (isLast) this.unfinished.delete(stream);
    else this.unfinished.set(stream, line);
    return isLast ? line : undefined;
  }
}
