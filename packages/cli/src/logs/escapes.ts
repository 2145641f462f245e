// An escaped byte becomes one character, as in Node's headers, so that a key is the one that the live limiter makes.

const BACKSLASH = /\\(?:x([\da-f]{2})|(["\\t]))/gi;

function byteOf(_: string, hex: string): string {
  return String.fromCharCode(parseInt(hex, 16));
}

/** How each kind of log turns a written value back into what the client sent. */
export const UNESCAPE = {
  /** Apache, and nginx by default. */
  backslash(text: string): string {
    if (!text.includes('\\')) return text;
    return text.replace(BACKSLASH, (all, hex: string | undefined, plain: string) =>
      hex === undefined ? plain.replace('t', '\t') : byteOf(all, hex),
    );
  },
  json(text: string): string {
    if (!text.includes('\\')) return text;
    try {
      return JSON.parse(`"${text}"`) as string;
    } catch {
      return text;
    }
  },
  /** CloudFront. */
  percent: (text: string): string => text.replace(/%([\da-f]{2})/gi, byteOf),
  /** HAProxy. */
  hash: (text: string): string => text.replace(/#([\dA-F]{2})/g, byteOf),
  none: (text: string): string => text,
};

export type Escape = 'backslash' | 'json' | 'none';
