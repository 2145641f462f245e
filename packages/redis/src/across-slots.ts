import { performance } from 'node:perf_hooks';
import type { Amendment, Charge, Mode, Verdict } from 'rate-limiter-core/internal';

export type Answers = (Verdict | undefined)[];

export interface SlotCalls {
  /** Decides the charges at these positions, which share a slot. */
  decide(positions: readonly number[], mode: Mode, timeoutMs: number): Promise<Answers>;
  giveBack(amendments: Amendment[]): void;
}

/**
 * No script can span slots, so each slot charges on its own, and a refusal gives the others' charges back.
 * In between they count, which can refuse another request early but never admits one too many.
 */
export async function decideAcrossSlots(
  charges: readonly Charge[],
  slots: readonly number[],
  mode: Mode,
  timeoutMs: number,
  calls: SlotCalls,
): Promise<Answers> {
  const answers: Answers = charges.map(() => undefined);
  const groups = [...new Set(slots)].map((slot) => slots.flatMap((each, i) => (each === slot ? [i] : [])));
  const refuses = (i: number): boolean => answers[i]?.allowed === false && !charges[i]!.counter.shadow;
  const refused = (): boolean => charges.some((_, i) => refuses(i));
  const taken: number[] = [];
  const ask = async (group: number[], groupMode: Mode, withinMs: number): Promise<void> => {
    (await calls.decide(group, groupMode, withinMs)).forEach((verdict, i) => (answers[group[i]!] = verdict));
    if (!group.some(refuses)) taken.push(...group.filter((i) => answers[i]?.allowed));
  };

  // A queue's slot cannot be given back, so it is booked only once the other rules have agreed.
  const queues = (group: number[]): boolean =>
    group.some((i) => charges[i]!.counter.algorithm === 'leaky-bucket');
  const endMs = performance.now() + timeoutMs;
  await Promise.all(groups.filter((group) => !queues(group)).map((group) => ask(group, mode, timeoutMs)));
  const charged = mode === 'peek' ? [] : [...taken];
  for (const group of groups.filter(queues)) {
    // In steps, so that such calls still share batches.
    const leftMs = Math.floor((4 * (endMs - performance.now())) / timeoutMs + 0.1) * Math.ceil(timeoutMs / 4);
    const groupMode = refused() ? 'peek' : mode;
    if (leftMs > 0) await ask(group, groupMode, leftMs);
    if (groupMode !== 'peek') charged.push(...group.filter((i) => taken.includes(i)));
  }
  if (!refused()) return answers;

  const paid = charged.filter((i) => charges[i]!.cost > 0);
  calls.giveBack(
    paid.map((i) => ({
      action: 'giveBack',
      charge: charges[i]!,
      amount: charges[i]!.cost,
      verdict: answers[i]!,
    })),
  );
  for (const i of taken) {
    const verdict = answers[i]!;
    answers[i] = {
      ...verdict,
      soft: false,
      delayMs: 0,
      remaining: verdict.remaining + (verdict.soft ? 0 : charges[i]!.cost),
    };
  }
  return answers;
}
