// What the versions of stored rules mean for the processes and the charts. The page and the command import this too.
import type { ReportingProcess, Traffic } from './figures/types';

/** A version reaches a process within 2 seconds. The rest allows for a busy one. */
const DELIVERY_MS = 5000;

export interface Version {
  readonly version: number;
  readonly author: string;
  readonly note: string | null;
  readonly createdAt: number;
}

export interface Laggard {
  readonly host: string;
  readonly pid: number;
  /** It is `null` if the process runs no stored version. */
  readonly version: number | null;
}

/** A history has the newest first. A process is judged as of its report, so a slow report is no lag. */
export function laggardsOf(
  processes: readonly ReportingProcess[],
  name: string | undefined,
  history: readonly Version[],
): Laggard[] {
  return processes.flatMap(({ host, pid, startedMs, reportedMs, rules }) => {
    if (rules?.stored === undefined || (rules.stored !== null && rules.stored.name !== name)) return [];
    const version = rules.stored?.version ?? null;
    // A version that is not listed is older than all, or from before the store was emptied.
    const index = history.findIndex((each) => each.version === version);
    const firstMissed = index < 0 ? history.at(-1) : history[index - 1];
    const isLate = firstMissed && reportedMs - Math.max(startedMs, firstMissed.createdAt) > DELIVERY_MS;
    return isLate ? [{ host, pid, version }] : [];
  });
}

export function lagWords({ host, pid, version }: Laggard): string {
  return `pid ${pid} on ${host} runs ${version === null ? 'no stored version' : `version ${version}`}`;
}

/** Each note once, after the processes that it is about. */
export function skipWords(processes: readonly ReportingProcess[]): string[] {
  return [...new Set(processes.flatMap(({ rules }) => rules?.notes ?? []))].map((note) => {
    const [first, ...others] = processes.filter(({ rules }) => rules?.notes.includes(note));
    return `pid ${first!.pid} on ${first!.host}${others.length > 0 ? ` and ${others.length} more` : ''}: ${note}`;
  });
}

/** The name of the stored rules that these processes run, if any does. */
export function storedNameOf(processes: readonly ReportingProcess[]): string | undefined {
  return processes.find(({ rules }) => rules?.stored)?.rules!.stored!.name;
}

/** One for each bar in which the rules changed, in order. Only a stored version has a label. */
export function marksOf(
  { startMs, stepMs, steps, ruleChanges }: Traffic,
  history: readonly Version[] = [],
): { bar: number; label: string }[] {
  const barOf = (atMs: number): number => Math.min(steps - 1, Math.floor((atMs - startMs) / stepMs));
  // Processes may take a version in the bar after its push, which is no second change.
  const isDelivery = (bar: number): boolean =>
    history.some(({ createdAt }) => bar >= barOf(createdAt) && bar <= barOf(createdAt + DELIVERY_MS));
  const labels = new Map(ruleChanges.filter((bar) => !isDelivery(bar)).map((bar) => [bar, '']));
  for (const { version, createdAt } of [...history].reverse())
    if (createdAt >= startMs) labels.set(barOf(createdAt), `v${version}`);
  return [...labels].sort(([a], [b]) => a - b).map(([bar, label]) => ({ bar, label }));
}
