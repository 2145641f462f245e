import { DATABASE } from '../history';
import { type Count, endOf, type Timeline } from './timeline';

/** The store admits nothing during a block, unless a reset or another block has replaced it. */
export function* checkBlocks(timeline: Timeline, count: Count): Generator<string> {
  for (const block of timeline.history.orders.filter(({ verb, error }) => verb === 'block' && !error)) {
    const others = timeline
      .ordersFor(block.client, 'block', 'reset')
      .filter((order) => order !== block && endOf(order) >= block.sentMs);
    for (const call of timeline.callsUnder(timeline.ruleNamed('quota')!, block.client)) {
      const isWithin =
        call.sentMs > block.answeredMs &&
        timeline.elapsedMs(DATABASE, block.sentMs, call.answeredMs) < block.amount;
      if (!isWithin || call.degraded || others.some(({ sentMs }) => sentMs <= call.answeredMs)) continue;
      count('calls during a block');
      if (call.allowed) yield `over-admitted: ${timeline.nameOf(call)} passed the block from ${block.sentMs}`;
    }
  }
}
