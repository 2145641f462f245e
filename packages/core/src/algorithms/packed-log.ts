// A short log of small hits, in a quarter of the memory of plain pairs. Each hit is a 26-bit word, which holds its units
// and the time since the hit before it, and two words share one number. Three numbers come before them.

/** The negated index of the first kept word, less one. Its sign tells this form from the plain one. */
const HEAD = 0;
const FIRST_STAMP = 1;
const LAST_STAMP = 2;
const WORDS = 3;

const UNITS = 2 ** 5;
const GAPS = 2 ** 21;
const WORD = UNITS * GAPS;
/** Sums take a step for each hit, so a longer log must have the plain form. */
const MOST_HITS = 64;
/** Dropped words are removed once there are this many. */
const MOST_DROPPED = 8;

export function isPacked(log: readonly number[]): boolean {
  return log[HEAD]! < 0;
}

function headOf(log: readonly number[]): number {
  return -1 - log[HEAD]!;
}

/** No word is zero, because every hit has units. */
function endOf(log: readonly number[]): number {
  return (log.length - WORDS) * 2 - (log[log.length - 1]! < WORD ? 1 : 0);
}

function wordAt(log: readonly number[], index: number): number {
  const pair = log[WORDS + (index >> 1)]!;
  const second = Math.floor(pair / WORD);
  return index & 1 ? second : pair - second * WORD;
}

function unitsFit(units: number): boolean {
  return units > 0 && units < UNITS;
}

export function create(stamp: number, units: number): number[] | undefined {
  return unitsFit(units) ? [-1, stamp, stamp, units] : undefined;
}

/** Answers false, and changes nothing, if the hit does not fit this form. */
export function append(log: number[], stamp: number, units: number): boolean {
  const head = headOf(log);
  const end = endOf(log);
  const gap = head === end ? 0 : stamp - log[LAST_STAMP]!;
  if (!unitsFit(units) || gap < 0 || gap >= GAPS || end - head >= MOST_HITS) return false;
  if (head === end) log[FIRST_STAMP] = stamp;
  log[LAST_STAMP] = stamp;
  const word = gap * UNITS + units;
  if (end & 1) log[log.length - 1]! += word * WORD;
  else log.push(word);
  return true;
}

export function oldestStamp(log: readonly number[]): number | undefined {
  return headOf(log) < endOf(log) ? log[FIRST_STAMP] : undefined;
}

/** Calls `visit` for each hit, oldest first, until it answers false. */
export function walk(log: readonly number[], visit: (stamp: number, units: number) => boolean): void {
  const head = headOf(log);
  const end = endOf(log);
  let stamp = log[FIRST_STAMP]!;
  for (let index = head; index < end; index++) {
    const word = wordAt(log, index);
    if (index > head) stamp += Math.floor(word / UNITS);
    if (!visit(stamp, word % UNITS)) return;
  }
}

/** Answers how many units the dropped hits held. */
export function dropUpTo(log: number[], time: number): number {
  const end = endOf(log);
  let head = headOf(log);
  let dropped = 0;
  for (; head < end && log[FIRST_STAMP]! <= time; head++) {
    dropped += wordAt(log, head) % UNITS;
    if (head + 1 < end) log[FIRST_STAMP]! += Math.floor(wordAt(log, head + 1) / UNITS);
  }
  // The last number stays, since it tells where the words end.
  const numbers = head < MOST_DROPPED ? 0 : Math.min(head >> 1, log.length - WORDS - 1);
  if (numbers > 0) {
    for (let i = WORDS; i + numbers < log.length; i++) log[i] = log[i + numbers]!;
    log.length -= numbers;
  }
  log[HEAD] = -1 - (head - numbers * 2);
  return dropped;
}
