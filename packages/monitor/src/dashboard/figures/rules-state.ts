import type { Admin } from 'rate-limiter-limiter/admin';
import { standingNotes } from '../standing-notes';
import type { RulesState } from './types';

/** Every report of every process rewrites the notes of all. */
const MOST_NOTES = 10;

export function rulesStateOf(admin: Admin): RulesState {
  const all = standingNotes.get(admin)?.() ?? [];
  const notes = all.slice(0, MOST_NOTES);
  if (all.length > MOST_NOTES) notes.push(`The log has ${all.length - MOST_NOTES} more such warnings.`);
  return { stored: admin.rulesVersion() ?? null, notes };
}
