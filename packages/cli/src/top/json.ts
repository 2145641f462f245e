import type { LimiterSnapshot, Period, Ranking } from 'rate-limiter-monitor/internal';

function iso(timeMs: number): string {
  return new Date(timeMs).toISOString();
}

function list({ clients, approximate, rows }: Ranking): object {
  return { clients, approximate, rows };
}

/** Scripts read this, so it names its fields itself and does not follow the page's. */
export function topJson(limiters: readonly LimiterSnapshot[], period: Period): object {
  return {
    period,
    limiters: limiters.map(({ rules, coverage, traffic, clients }) => {
      const { admitted, delayed, refused, shadow, degraded, shedHigh, shedNormal, shedLow } = traffic.totals;
      return {
        rules,
        from: iso(traffic.startMs),
        to: iso(coverage.asOfMs),
        processes: coverage.processes.map(({ host, pid, reportedMs, overload }) => ({
          host,
          pid,
          reportedAt: iso(reportedMs),
          overload: overload && {
            overloaded: overload.overloaded,
            limit: overload.limit,
            inFlight: overload.inFlight,
            queued: overload.queued,
          },
        })),
        notes: coverage.notes,
        totals: { requests: admitted + delayed + refused, admitted, delayed, refused, shadow, degraded },
        shed: { high: shedHigh, normal: shedNormal, low: shedLow },
        heaviest: list(clients.heaviest),
        refused: list(clients.refused),
        shadow: list(clients.shadow),
      };
    }),
  };
}
