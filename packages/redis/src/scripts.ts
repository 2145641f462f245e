import {
  type ALGORITHM_NAMES,
  CEILING,
  CONCURRENCY_HINT_MS,
  SLICES_PER_WINDOW,
  UNLIMITED,
} from 'rate-limiter-core/algorithms';
import { IN_FLIGHT_FOR_MS, IN_FLIGHT_HINT_MS, LOCKOUT_MEMORY_MS } from 'rate-limiter-core/evaluator';
import { platform } from 'rate-limiter-core/platform';
import { RECORD, SUFFIXES } from './layout';
import { link, withConstants } from './link';
import calendarWindow from './lua/algorithms/calendar-window.lua';
import concurrency from './lua/algorithms/concurrency.lua';
import exact from './lua/algorithms/exact.lua';
import fixedWindow from './lua/algorithms/fixed-window.lua';
import leakyBucket from './lua/algorithms/leaky-bucket.lua';
import slidingCounter from './lua/algorithms/sliding-counter.lua';
import slidingLog from './lua/algorithms/sliding-log.lua';
import shortcut from './lua/algorithms/sliding-window-shortcut.lua';
import slidingWindow from './lua/algorithms/sliding-window.lua';
import tokenBucket from './lua/algorithms/token-bucket.lua';
import batch from './lua/batch.lua';
import blockIndex from './lua/block-index.lua';
import blocked from './lua/blocked.lua';
import checkedCall from './lua/checked-call.lua';
import counterState from './lua/counter-state.lua';
import documents from './lua/documents.lua';
import eviction from './lua/eviction.lua';
import forget from './lua/forget.lua';
import recall from './lua/recall.lua';
import records from './lua/records.lua';
import request from './lua/request.lua';
import ruleEvaluator from './lua/rule-evaluator.lua';
import sortedSet from './lua/sorted-set.lua';
import tally from './lua/tally.lua';
import writing from './lua/writing.lua';
import { OPCODES, RESULT_FLAGS, STATUS } from './protocol';

export interface Script {
  readonly source: string;
  readonly sha: string;
  /** Sent whole each time, so that it never takes a second round trip. */
  readonly small?: true;
}

/** What the Lua files can import from 'constants'. */
const CONSTANTS = {
  ...OPCODES,
  ...STATUS,
  ...RESULT_FLAGS,
  ...RECORD,
  ...SUFFIXES,
  CEILING,
  CONCURRENCY_HINT_MS,
  IN_FLIGHT_FOR_MS,
  IN_FLIGHT_HINT_MS,
  LOCKOUT_MEMORY_MS,
  SLICES_PER_WINDOW,
  UNLIMITED,
};

/** Each file returns its algorithm, in the form that counter-state.lua describes. */
const ALGORITHMS: Record<(typeof ALGORITHM_NAMES)[number], string> = {
  'sliding-window': slidingWindow,
  'sliding-log': slidingLog,
  'sliding-counter': slidingCounter,
  'fixed-window': fixedWindow,
  'token-bucket': tokenBucket,
  'leaky-bucket': leakyBucket,
  'calendar-window': calendarWindow,
  concurrency,
};

/** A module whose `buildAlgorithm(name)` runs one of those files, so that a call pays only for the algorithms it uses. */
function algorithmsModule(): string {
  const branches = Object.entries(ALGORITHMS).map(
    ([name, source]) => `if name == '${name}' then\n${withConstants(source, CONSTANTS)}\nend`,
  );
  return ['local function buildAlgorithm(name)', ...branches, 'end', 'export(buildAlgorithm)'].join('\n');
}

function script(modules: Record<string, string>): Script {
  const source = link(
    Object.fromEntries(Object.entries(modules).map(([name, text]) => [name, withConstants(text, CONSTANTS)])),
  );
  return { source, sha: platform.hash('sha1', source, 'hex') };
}

// The shortcut comes as early as it can: when it answers, the modules after it never run.
export const BATCH_SCRIPT = script({
  request,
  shortcut,
  writing,
  exact,
  'sorted-set': sortedSet,
  algorithms: algorithmsModule(),
  records,
  'counter-state': counterState,
  'rule-evaluator': ruleEvaluator,
  batch,
});
export const BLOCKED_SCRIPT = script({ 'checked-call': checkedCall, blocked });
export const BLOCK_INDEX_SCRIPT = script({ 'checked-call': checkedCall, 'block-index': blockIndex });
export const DOCUMENTS_SCRIPT = script({ 'checked-call': checkedCall, documents });
export const EVICTION_SCRIPT: Script = { ...script({ eviction }), small: true };
export const FORGET_SCRIPT: Script = { ...script({ forget }), small: true };
export const TALLY_SCRIPT: Script = { ...script({ tally }), small: true };
export const RECALL_SCRIPT = script({ recall });
