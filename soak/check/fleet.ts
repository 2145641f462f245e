import { APPS, type Exchange, type SoakRecord } from '../record';
import { wasAdmitted, wasShed } from './counters';
import type { Fail } from './failure';
import { mayHaveLostData } from './timeline';

const TOTALS = {
  admitted: wasAdmitted,
  refused: (request: Exchange): boolean =>
    request.outcome === 429 || request.outcome === 'contended' || wasShed(request),
  shed: wasShed,
};

/** Compares what each reading of the fleet view adds with the requests since the reading before it. */
export function checkFleet(record: SoakRecord, fail: Fail): void {
  if (record.fleet.length < 2) fail('unproven', 'The fleet view was not read twice.');
  let before = { atMs: 0, admitted: 0, refused: 0, shed: 0 };
  for (const view of record.fleet) {
    const { atMs, processes } = view;
    const requests = record.request.filter(({ sentMs }) => before.atMs <= sentMs && sentMs < atMs);
    // A client that hung up may be in any total, or in none.
    const unknown = requests.filter(({ outcome }) => outcome === 'hung-up').length;
    for (const total of ['admitted', 'refused', 'shed'] as const) {
      const known = requests.filter(TOTALS[total]).length;
      const least = mayHaveLostData(record, before.atMs, atMs) ? 0 : known;
      const shown = view[total] - before[total];
      if (shown < least || shown > known + unknown)
        fail(
          'fleet-mismatch',
          `By ${atMs} it added ${shown} ${total}; the record has from ${least} to ${known + unknown}.`,
        );
    }
    if (processes.length !== APPS.length)
      fail('fleet-mismatch', `At ${atMs} it listed ${processes.length} processes.`);
    for (const { inFlight, queued } of processes.filter((each) => each.inFlight + each.queued > 0))
      fail('left-over', `At ${atMs} an idle app had ${inFlight} in flight and ${queued} queued.`);
    before = view;
  }
}
