import type {
  Amendment,
  AmendResult,
  Charge,
  ChargeResult,
  DocumentWrite,
  Mode,
  Target,
} from 'rate-limiter-core';
import type { StoredBlock } from 'rate-limiter-store';

// What a Worker asks of an object. It goes by `fetch`, because RPC needs a base class that only workerd can import.

/** During a deploy, a Worker and its objects may run different releases. */
export const PROTOCOL = 1;
/** Marks a reply as ours, and not that of another class. */
export const REPLY_HEADER = 'x-rate-limit-object';

/** `atMs` is always the time of an injected clock. */
export type PlainCall = { readonly atMs: number | undefined } & (
  { readonly charges: readonly Charge[]; readonly mode: Mode } | { readonly amendment: Amendment }
);

export type CallResult = ChargeResult[] | AmendResult;

export interface Questions {
  /** With no calls it is a probe. With a `batchId`, the object notes that it ran. */
  run: { calls: readonly PlainCall[]; batchId: string | undefined };
  /** About a batch that cannot have run before `fromMs`, or after `untilMs`. */
  recall: { calls: readonly PlainCall[]; batchId: string; fromMs: number; untilMs: number };
  list: { afterId: string; blockedOnly: boolean; atMs: number | undefined };
  read: { space: string; names: readonly string[]; atMs: number | undefined };
  write: {
    space: string;
    writes: readonly DocumentWrite[];
    expected: Pick<DocumentWrite, 'name' | 'text'> | undefined;
    atMs: number | undefined;
  };
}

export interface Replies {
  run: { results: CallResult[]; wrote: boolean; repaired: boolean };
  recall: { ran?: { nowMs: number; results: CallResult[] } };
  list: { keys: StoredBlock[]; nextAfterId: string | undefined };
  read: { texts: readonly (string | null | undefined)[]; nowMs: number };
  write: { written: boolean };
}

export type Operation = keyof Questions;

export type Message = {
  [Name in Operation]: {
    readonly protocol: number;
    readonly operation: Name;
    readonly question: Questions[Name];
    /** By the object's clock. From then on the Worker may have decided without it. */
    readonly deadlineMs: number;
  };
}[Operation];

/** After `error` or `late`, nothing has changed. */
export type Envelope<Reply> = { readonly nowMs: number } & (
  { readonly reply: Reply } | { readonly error: string } | { readonly late: true }
);

export function targetsOf(call: PlainCall): readonly Target[] {
  return 'charges' in call ? call.charges : [call.amendment.charge];
}

/** These fields of a charge matter only to the limiter. */
const LOCAL_FIELDS = new Set(['configured', 'reservation', 'writeBack', 'definition']);

/** JSON, with a form for `Infinity`. */
export function encode(value: Message | Envelope<unknown>): string {
  return JSON.stringify(value, (name, field: unknown) => {
    if (LOCAL_FIELDS.has(name)) return undefined;
    return typeof field === 'number' && !Number.isFinite(field) ? { nonFinite: String(field) } : field;
  });
}

export function decode(text: string): unknown {
  return JSON.parse(text, (_, field: { nonFinite?: string } | null) =>
    field?.nonFinite === undefined ? field : Number(field.nonFinite),
  );
}
