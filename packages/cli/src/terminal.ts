import type { Readable, Writable } from 'node:stream';
import { formatCount } from 'rate-limiter-report/format';

/** The command's streams: `process`, or a test's own. */
export interface Io {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: Writable & { readonly isTTY?: boolean };
  readonly stderr: Writable & { readonly isTTY?: boolean };
}

/** Controls, format characters (bidi and zero-width ones among them), lone surrogates and line separators. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Users' text on one line, unable to move the cursor or reorder what stands around it. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

export function say(stream: Io['stdout'], line: string): void {
  stream.write(`${printable(line)}\n`);
}

/** Indented JSON with a final newline. It is as safe as `printable`, and parses to the same value. */
export function printableJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).split('\n').map(printable).join('\n')}\n`;
}

const NUMERIC = /^(-|[\d,.]+ ?(%|[kKMG]?i?B)?)$/;

/** Aligned lines, each with its newline. Every cell is made printable; columns of numbers stand to the right. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const body = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? formatCount(cell) : printable(cell))),
  );
  const lines = [head.map(printable), ...body];
  const pads = head.map((_, i) => {
    const width = lines.reduce((widest, line) => Math.max(widest, line[i]?.length ?? 0), 0);
    const numeric = body.every((row) => NUMERIC.test(row[i] || '-') && !/\..*\./.test(row[i] ?? ''));
    return (cell = ''): string => (numeric ? cell.padStart(width) : cell.padEnd(width));
  });
  const draw = (line: string[]): string => pads.map((pad, i) => pad(line[i])).join('  ');
  return lines.map((line) => `${draw(line).trimEnd()}\n`).join('');
}
