import {
  type Amendment,
  type Answers,
  type Charge,
  type Mode,
  type Timeout,
  totalMsOf,
} from 'rate-limiter-core';
import type { WaitClock } from '../time/wait-clock';
import { groupBy } from './group-by';

export interface HashSlotCalls {
  /** Decides the charges at these positions, which share a hash slot. */
  decide(positions: readonly number[], mode: Mode, timeout: Timeout): Promise<Answers>;
  refund(amendments: Amendment[]): void;
  waitClockOf(hashSlot: number): WaitClock;
}

/** Starts to measure the longest wait on these clocks. The result reads it. */
function stopwatch(clocks: readonly WaitClock[]): () => number {
  const marks = clocks.map((clock) => clock.read());
  return () => Math.max(...clocks.map((clock, i) => clock.read() - marks[i]!));
}

/**
 * No atomic step can span hash slots, so each one charges on its own, and a refusal gives the others' charges back.
 * In between they count, which can refuse another request early but never admits one too many.
 */
export async function decideAcrossHashSlots(
  charges: readonly Charge[],
  hashSlots: readonly number[],
  mode: Mode,
  timeout: Timeout,
  calls: HashSlotCalls,
): Promise<Answers> {
  const answers: Answers = charges.map(() => undefined);
  const groups = [...groupBy(charges.keys(), (i) => hashSlots[i]).values()];
  const refuses = (i: number): boolean => answers[i]?.allowed === false && !charges[i]!.rule.shadow;
  const refused = (): boolean => charges.some((_, i) => refuses(i));
  const charged: number[] = [];
  const admittedIn = (group: number[]): number[] =>
    group.some(refuses) ? [] : group.filter((i) => answers[i]?.allowed);
  const ask = async (group: number[], groupMode: Mode, within: Timeout): Promise<void> => {
    (await calls.decide(group, groupMode, within)).forEach(
      (chargeResult, i) => (answers[group[i]!] = chargeResult),
    );
    if (groupMode !== 'peek') charged.push(...admittedIn(group));
  };

  // A turn in a queue cannot be refunded, so it is booked only once the other rules have agreed.
  // It is looked at right away, so that its "no" is heard even if another node uses up the time.
  const queues = groups.filter((group) => group.some((i) => charges[i]!.rule.traits.delays));
  const waitedMs = stopwatch(
    queues.length > 0 ? hashSlots.map((hashSlot) => calls.waitClockOf(hashSlot)) : [],
  );
  await Promise.all(groups.map((group) => ask(group, queues.includes(group) ? 'peek' : mode, timeout)));
  // A full queue is asked in earnest too, because its refusal may start a block.
  const full = queues.filter((group) => group.some(refuses));
  for (const group of mode === 'peek' ? [] : new Set([...full, ...queues])) {
    if (refused() && !full.includes(group)) break;
    if (answers[group[0]!] === undefined) continue;
    // In steps, so that such calls still share batches.
    const totalMs = totalMsOf(timeout);
    const leftMs = Math.floor((4 * (totalMs - waitedMs())) / totalMs + 0.1) * Math.ceil(totalMs / 4);
    const seen = group.map((i) => answers[i]);
    for (const i of group) answers[i] = undefined;
    if (leftMs > 0) await ask(group, mode, typeof timeout === 'number' ? leftMs : timeout);
    if (full.includes(group)) group.forEach((i, at) => (answers[i] ??= seen[at]));
  }
  if (!refused()) return answers;

  const paid = charged.filter((i) => charges[i]!.cost > 0);
  calls.refund(
    paid.map((i) => ({
      action: 'refund',
      charge: charges[i]!,
      amount: charges[i]!.cost,
      ref: answers[i]!,
    })),
  );
  for (const i of groups.flatMap(admittedIn)) {
    const chargeResult = answers[i]!;
    answers[i] = {
      ...chargeResult,
      soft: false,
      delayMs: 0,
      used: chargeResult.used - (chargeResult.soft ? 0 : charges[i]!.cost),
      remaining: chargeResult.remaining + (chargeResult.soft ? 0 : charges[i]!.cost),
    };
  }
  return answers;
}
