import type { RateLimiterError } from 'rate-limiter-core';
import { fileError } from './fault';

const FENCE = /^\s*(?:```|~~~)/;
/** Spaces that YAML takes for letters. */
const SPECIAL = String.raw`[\u00a0\u2000-\u200b\u202f\u205f\u3000]`;
/** Such a space, unless it is in a comment or in quotes. */
const ODD_SPACE = new RegExp(`(?:^| )#.*|"[^"]*"|'[^']*'|(${SPECIAL})`, 'g');
/** One that stands where a plain space would have ended the text. */
export const STRAY_SPACE = new RegExp(`(?:^|:)${SPECIAL}|${SPECIAL}(?:$|#)`);

/** For a file that failed to load: a trace of a web page or a chat, which the parser's own error would not name. */
export function pasteFault(path: string, text: string, cause: Error): RateLimiterError | undefined {
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    if (FENCE.test(line)) {
      const message = 'This line is a Markdown code fence. Keep only what stands between the fences.';
      return fileError(`${path}:${i + 1}:1`, message, { cause });
    }
    const space = [...line.matchAll(ODD_SPACE)].find((found) => found[1] !== undefined);
    if (space === undefined) continue;
    const code = space[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    const message =
      `There is a no-break or other special space (U+${code}) here, as in text copied from a web page. ` +
      `Replace each with a plain space. With it, the file fails at ${cause.message.replace(`${path}:`, '')}`;
    return fileError(`${path}:${i + 1}:${space.index + 1}`, message, { cause });
  }
  return undefined;
}
