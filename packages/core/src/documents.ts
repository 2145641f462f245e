import type { Timeout } from './timeout';

// Overrides and the fleet's figures need only named texts from a store, so their logic is written once for all stores.

export interface DocumentWrite {
  readonly name: string;
  /** Without a text, the document is deleted. A text is never empty, and is well-formed Unicode without NUL, as JSON is. */
  readonly text: string | undefined;
  /** A whole number. Without it, the document never expires. */
  readonly lifeMs?: number | undefined;
}

export interface DocumentTexts {
  /** In the order of the names. A document that is missing or has expired has none. */
  readonly texts: readonly (string | undefined)[];
  /** The store's clock. */
  readonly nowMs: number;
}

/**
 * Texts that every process on a store can read. A `space` is a short word of ours, and its documents can be read or written
 * in one atomic step. A call rejects with `STORE_UNAVAILABLE` if the store gives no answer in time. It shares the
 * connection with decisions, so it should name at most a few hundred documents and carry at most about a megabyte.
 */
export interface Documents {
  read(space: string, names: readonly string[], timeout: Timeout): Promise<DocumentTexts>;
  /**
   * Writes all or none. With `expected`, it writes only if that document has that text, and answers whether it did.
   * A write that rejected may still run, and so may one that answered false, if the client sent it twice.
   */
  write(
    space: string,
    writes: readonly DocumentWrite[],
    timeout: Timeout,
    expected?: Pick<DocumentWrite, 'name' | 'text'>,
  ): Promise<boolean>;
}
