import type { Result } from './open-loop';

const TOLERATED_LAG_MS = 20;

export function countOf(results: Result[], outcome: Result['outcome']): number {
  return results.filter((result) => result.outcome === outcome).length;
}

export function dueBetween(results: Result[], fromMs: number, toMs = Infinity): Result[] {
  return results.filter(({ atMs }) => atMs >= fromMs && atMs < toMs);
}

/** The share of the requests, or of one group's, that got a good answer. */
export function servedShare(results: Result[], group?: string): number {
  const sent = results.filter((result) => group === undefined || result.group === group);
  return countOf(sent, 'good') / sent.length;
}

/** Says so if the generator sent more than 1% of the requests clearly behind its schedule. */
export function lagWarning(results: Result[]): string | undefined {
  const lagsMs = results.map(({ lagMs }) => lagMs).filter((lagMs) => lagMs > TOLERATED_LAG_MS);
  if (lagsMs.length <= results.length / 100) return undefined;
  const worstMs = Math.round(lagsMs.reduce((a, b) => Math.max(a, b)));
  return `The load generator fell behind: it sent ${lagsMs.length} of ${results.length} requests over ${TOLERATED_LAG_MS} ms late, and the worst ${worstMs} ms late.`;
}
