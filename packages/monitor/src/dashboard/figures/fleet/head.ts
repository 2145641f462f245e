// The document that says which processes report for a limiter, and which slices are stored.
import * as z from 'zod/mini';
import type { Period, ReportingProcess } from '../types';
import { decode, encode, MINOR_VERSION, time } from './format';

export const MOST_PROCESSES = 1000;
/** A process that has gone silent may come back, and ask whether its last write ran. */
export const MOST_SILENT = 100;

export interface ProcessEntry extends ReportingProcess {
  readonly id: string;
  /** The number of the last batch that was added. */
  readonly batch: number;
  /** It counts as reporting until then. */
  readonly untilMs: number;
}

export interface SliceEntry {
  readonly kind: Period | 'open';
  readonly startMs: number;
  /** Of the report that last wrote it. */
  readonly revision: string;
}

export interface Head {
  readonly processes: readonly ProcessEntry[];
  readonly slices: readonly SliceEntry[];
  /** The latest report of any process that was taken off the list. */
  readonly forgottenMs: number;
  /** When figures were last found to be lost. */
  readonly lostMs: number;
}

export const EMPTY_HEAD: Head = { processes: [], slices: [], forgottenMs: 0, lostMs: 0 };

const schema = z.object({
  processes: z.array(
    z.object({
      id: z.string(),
      host: z.string(),
      pid: z.number(),
      startedMs: time,
      reportedMs: time,
      untilMs: time,
      batch: z.number(),
      overload: z.optional(
        z.object({ limit: z.number(), inFlight: z.number(), queued: z.number(), overloaded: z.boolean() }),
      ),
      rules: z.optional(
        z.object({
          stored: z.nullable(z.object({ name: z.string(), version: z.int() })),
          notes: z.array(z.string()),
        }),
      ),
    }),
  ),
  slices: z.array(
    z.object({ kind: z.enum(['open', '5m', '1h', '24h']), startMs: time, revision: z.string() }),
  ),
  forgottenMs: time,
  lostMs: time,
});

export function encodeHead(head: Head): string {
  return encode({ minor: MINOR_VERSION, ...head });
}

export function decodeHead(text: string | undefined): Head | undefined {
  return decode(schema, text);
}

export function headName(limiterId: string): string {
  return `${limiterId}:head`;
}

export function sliceName(limiterId: string, { kind, startMs }: Omit<SliceEntry, 'revision'>): string {
  return `${limiterId}:${kind}:${startMs}`;
}

export function reporting({ processes }: Pick<Head, 'processes'>, nowMs: number): ProcessEntry[] {
  return processes.filter(({ untilMs }) => untilMs > nowMs);
}

/** The list with this process's new entry. It stays bounded however many processes come and go. */
export function withProcess(head: Head, own: ProcessEntry): Pick<Head, 'processes' | 'forgottenMs'> {
  let { forgottenMs } = head;
  let silent = 0;
  const processes = [own];
  // The list is in the order of the reports, with the latest first.
  for (const other of head.processes) {
    if (other.id === own.id) continue;
    const fits = other.untilMs > own.reportedMs || ++silent <= MOST_SILENT;
    if (fits && processes.length < MOST_PROCESSES) processes.push(other);
    else forgottenMs = Math.max(forgottenMs, other.reportedMs);
  }
  return { processes, forgottenMs };
}
