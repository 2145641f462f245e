// Judges a run by what the manual promises. It imports nothing of the limiter.
import type { History } from '../history';
import { checkAnswers } from './answers';
import { checkBlocks } from './blocks';
import { checkLimits } from './limits';
import { checkNotices } from './notices';
import { checkSlots } from './slots';
import { type Count, Timeline } from './timeline';
import { checkUsage } from './usage';

const CHECKS = [checkAnswers, checkLimits, checkBlocks, checkUsage, checkNotices, checkSlots];

/** `count` hears of each case in which a check had no slack. */
export function audit(history: History, count: Count): string[] {
  const timeline = new Timeline(history);
  return CHECKS.flatMap((check) => [...check(timeline, count)]);
}
