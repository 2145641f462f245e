// Finds sets of requests that a rule must have counted together. A request was decided somewhere between its sending and
// its answer, so it belongs to a window only if both lie inside.
import type { Exchange, Rule } from '../record';
import { ROUNDING_MS } from './allowances';
import { chargedOf, type Counter } from './counters';

export interface Window {
  readonly fromMs: number;
  readonly toMs: number;
  /** In the order of their answers. */
  readonly admitted: Exchange[];
}

function windowOf(requests: Exchange[], first: number, fromMs: number, lengthMs: number): Window {
  const toMs = fromMs + lengthMs - 1;
  const admitted: Exchange[] = [];
  for (let i = first; i < requests.length && requests[i]!.sentMs <= toMs; i++) {
    if (requests[i]!.endedMs <= toMs) admitted.push(requests[i]!);
  }
  return { fromMs, toMs, admitted: admitted.sort((a, b) => a.endedMs - b.endedMs) };
}

/** A handler began `workMs` before its answer at the latest, and ended `workMs` after the sending at the earliest. */
function overlapsOf(requests: Exchange[]): Window[] {
  const startOf = ({ endedMs, workMs }: Exchange): number => endedMs - workMs + ROUNDING_MS;
  const endOf = ({ sentMs, workMs }: Exchange): number => sentMs + workMs - ROUNDING_MS;
  return [...new Set(requests.map(startOf))].map((atMs) => {
    const admitted = requests.filter((request) => startOf(request) <= atMs && atMs < endOf(request));
    return { fromMs: admitted[0]?.sentMs ?? atMs, toMs: atMs, admitted };
  });
}

function isOnGrid({ algorithm, align }: Rule): boolean {
  return algorithm === 'sliding-counter' || algorithm === 'calendar-window' || align === 'clock';
}

export function windowsOf(counter: Counter): Window[] {
  const { rule } = counter;
  const charged = chargedOf(counter);
  const startOf = ({ sentMs }: Exchange): number =>
    isOnGrid(rule) ? sentMs - (sentMs % rule.window) : sentMs;
  const windows =
    rule.algorithm === 'concurrency'
      ? overlapsOf(charged)
      : charged.flatMap((request, i) =>
          i > 0 && startOf(charged[i - 1]!) === startOf(request)
            ? []
            : [windowOf(charged, i, startOf(request), rule.window)],
        );
  const used = windows.filter(({ admitted }) => admitted.length > 0);
  if (rule.algorithm !== 'calendar-window') return used;
  // Only the faults between a day's first admission and its last can excuse an excess.
  return used.map(({ admitted }) => ({
    fromMs: Math.min(...admitted.map(({ sentMs }) => sentMs)),
    toMs: admitted.at(-1)!.endedMs,
    admitted,
  }));
}
