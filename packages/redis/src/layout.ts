import type { Counter, Target } from 'rate-limiter-core/internal';

const FORMAT = 1;
const RESERVED = /[%{}:]/;

function escape(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}

/** The names of our keys, as docs/redis.md gives them. The client's key is the hash tag, so its rules share a slot. */
export class Layout {
  readonly prefix: string;
  private readonly suffixes = new WeakMap<Counter, string>();

  constructor(prefix: string) {
    this.prefix = `${prefix}v${FORMAT}:`;
  }

  keyOf({ counter, key }: Target): string {
    // Redis ignores an empty tag.
    const tag = RESERVED.test(key) ? escape(key, /[%{}]/g) : key || '%';
    return `${this.prefix}{${tag}${this.suffixOf(counter)}`;
  }

  /** Where a batch's reply is kept, in the slot of `key`. */
  callKey(key: string, id: string): string {
    return `${key.slice(0, key.indexOf('}', this.prefix.length))}}:call:${id}`;
  }

  /** Reads the name of a block's key, without the prefix. */
  blockOf(name: string, counters: readonly Counter[]): Target | undefined {
    const end = name.indexOf('}');
    const counter = counters.find((each) => name.slice(end) === `${this.suffixOf(each)}:block`);
    const tag = name.slice(1, end);
    return counter && { counter, key: tag === '%' ? '' : tag.replace(/%(25|7B|7D)/g, decodeURIComponent) };
  }

  private suffixOf(counter: Counter): string {
    let suffix = this.suffixes.get(counter);
    if (suffix === undefined) {
      suffix = `}:${counter.algorithm}:${escape(counter.name, /[%{}:]/g)}`;
      this.suffixes.set(counter, suffix);
    }
    return suffix;
  }
}
