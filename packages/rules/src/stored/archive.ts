import * as z from 'zod/mini';
import { type Documents, RateLimiterError, type Timeout } from 'rate-limiter-core';
import { platform, sleep } from 'rate-limiter-core/platform';
import { fileError } from '../fault';
import { parseRules } from '../read';
import {
  type Entry,
  FILE,
  fileName,
  HEAD,
  type Head,
  headName,
  HISTORY,
  historyName,
  KEPT_VERSIONS,
  SPACE,
  titleOf,
} from './format';

/** Every process parses a new version between two requests, and reads it over the connection of its decisions. */
const MAX_BYTES = 256 * 1024;
const MOST_TRIES = 50;
const MOST_FAILURES = 3;
const BACKOFF_STEP_MS = 10;

export const LONGEST_NOTE = 500;
export const LONGEST_AUTHOR = 100;
export const DEFAULT_NAME = 'default';
/** No request waits for these calls, and a client may still be connecting. */
export const TIMEOUT: Timeout = { silenceMs: 2000, totalMs: 5000 };

const NAME_ADVICE = 'must be a text of 1 to 100 characters, with no control characters';
export const nameSchema: z.ZodMiniType<string> = z
  .string(NAME_ADVICE)
  .check(z.regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, NAME_ADVICE));

interface State {
  readonly headText: string | undefined;
  readonly entries: readonly Entry[];
  readonly nextVersion: number;
  readonly nowMs: number;
}

export interface Pushed {
  readonly version: number;
  /** The version that it replaced. */
  readonly previous: Entry | undefined;
}

/** Throws unless the text is a rules file that can be stored. `source` names it in the error. */
export function checkStorable(source: string, text: string): void {
  const bytes = new TextEncoder().encode(text).length;
  if (bytes > MAX_BYTES) {
    const size = bytes.toLocaleString('en-US');
    throw fileError(source, `Stored rules may be at most 256 KB; this file has ${size} bytes.`);
  }
  parseRules(source, text);
}

function isLater(a: Entry, b: Entry): boolean {
  return a.createdAt === b.createdAt ? a.id > b.id : a.createdAt > b.createdAt;
}

/** The versions of one name in one store, or in one region of it. */
export class RulesArchive {
  constructor(
    private readonly documents: Documents,
    readonly name: string,
  ) {}

  /** The newest first. */
  async history(): Promise<readonly Entry[]> {
    return (await this.state()).entries;
  }

  async textOf({ version, id }: Head): Promise<string> {
    const { texts } = await this.documents.read(SPACE, [fileName(this.name, version)], TIMEOUT);
    const file = FILE.decode(texts[0], this.name);
    if (file?.id === id) return file.text;
    throw fileError(
      titleOf(this.name, version),
      'The store has lost or damaged its text. Push the file again.',
    );
  }

  /** Checks the text, and adds it as the next version. */
  async push(text: string, { author, note }: { author: string; note?: string | undefined }): Promise<Pushed> {
    checkStorable(titleOf(this.name), text);
    const id = platform.randomText(9, 'base64url');
    const pushed = await this.add(id, text, ({ entries, nextVersion, nowMs }) => ({
      version: nextVersion,
      id,
      author,
      note: note || null,
      // Regions order versions by this time, so it grows even if a clock is behind.
      createdAt: Math.max(Math.floor(nowMs), (entries[0]?.createdAt ?? 0) + 1),
    }));
    return pushed!;
  }

  /** Gives another region the newest version, unless it has a later one. So all regions end at the same. */
  async copyTo(other: RulesArchive): Promise<void> {
    const [entry] = await this.history();
    if (entry === undefined) return;
    await other.add(entry.id, await this.textOf(entry), ({ entries: [newest], nextVersion }) =>
      newest === undefined || isLater(entry, newest)
        ? { ...entry, version: Math.max(entry.version, nextVersion) }
        : undefined,
    );
  }

  /**
   * A write whose reply is lost may have run, or may still run. Each try looks for its `id` first, and writes only over
   * the head that it saw, so the version is added once.
   */
  private async add(
    id: string,
    text: string,
    entryAfter: (state: State) => Entry | undefined,
  ): Promise<Pushed | undefined> {
    let state = await this.state();
    for (let tries = 1, failures = 0; tries <= MOST_TRIES; tries++) {
      const at = state.entries.findIndex((entry) => entry.id === id);
      if (at >= 0) return { version: state.entries[at]!.version, previous: state.entries[at + 1] };
      const entry = entryAfter(state);
      if (entry === undefined) return undefined;
      try {
        if (await this.write(state, entry, text))
          return { version: entry.version, previous: state.entries[0] };
      } catch (error) {
        if (++failures > MOST_FAILURES) unknownOutcome(error);
      }
      await sleep(platform.randomInt(tries * BACKOFF_STEP_MS));
      state = await this.state().catch(unknownOutcome);
    }
    return unknownOutcome(new Error('Other pushes kept coming first.'));
  }

  private write({ headText, entries }: State, entry: Entry, text: string): Promise<boolean> {
    const { name } = this;
    const { version, id } = entry;
    const kept = entries.filter((older) => older.version > version - KEPT_VERSIONS);
    const writes = [
      { name: fileName(name, version), text: FILE.encode({ id, text }) },
      { name: historyName(name), text: HISTORY.encode({ entries: [entry, ...kept] }) },
      { name: headName(name), text: HEAD.encode({ version, id }) },
    ];
    return this.documents.write(SPACE, writes, TIMEOUT, { name: headName(name), text: headText });
  }

  /** A store that evicts keys may have lost either document. */
  private async state(): Promise<State> {
    const { name } = this;
    const { texts, nowMs } = await this.documents.read(SPACE, [headName(name), historyName(name)], TIMEOUT);
    const head = HEAD.decode(texts[0], name);
    const entries = HISTORY.decode(texts[1], name)?.entries ?? [];
    const nextVersion = Math.max(head?.version ?? 0, entries[0]?.version ?? 0) + 1;
    return { headText: texts[0], entries, nextVersion, nowMs };
  }
}

function unknownOutcome(cause: unknown): never {
  const message = `The version may or may not have been stored, so look at the history. ${(cause as Error).message}`;
  throw new RateLimiterError('STORE_UNAVAILABLE', message, { cause });
}
