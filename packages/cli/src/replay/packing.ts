// Requests as bytes. Each different text is stored once, because addresses, paths and user agents repeat.
import { deserialize, serialize } from 'node:v8';
import { type Entry, type Fact, NO_FACTS } from '../logs/entry';

/** Each request has one code for its address and one for each fact. A code is a place in `texts`. */
type Columns = [timesMs: Float64Array, codes: Uint16Array, texts: Fact[]];

const ENTRY_BYTES = 128;
const FACT_BYTES = 40;

/** Roughly what the request takes in memory. */
export function bytesOf({ facts }: Entry): number {
  return facts.reduce((bytes, fact) => bytes + FACT_BYTES + (fact?.length ?? 0), ENTRY_BYTES);
}

/** The requests must have fewer than 65,536 different texts. */
export function pack(entries: readonly Entry[]): Buffer {
  const timesMs = new Float64Array(entries.length);
  const codes = new Uint16Array(entries.length * (1 + entries[0]!.facts.length));
  const known = new Map<Fact, number>();
  let at = 0;
  function put(text: Fact): void {
    let code = known.get(text);
    if (code === undefined) known.set(text, (code = known.size));
    codes[at++] = code;
  }
  entries.forEach(({ timeMs, ip, facts }, i) => {
    timesMs[i] = timeMs;
    put(ip);
    facts.forEach(put);
  });
  // A copy, because the serializer's own buffer has room to spare.
  return Buffer.from(serialize([timesMs, codes, [...known.keys()]] satisfies Columns));
}

export function unpack(bytes: Buffer): Entry[] {
  const [timesMs, codes, texts] = deserialize(bytes) as Columns;
  const factCount = codes.length / timesMs.length - 1;
  const entries: Entry[] = [];
  for (let i = 0, at = 0; i < timesMs.length; i++) {
    const ip = texts[codes[at++]!]!;
    const facts = factCount === 0 ? NO_FACTS : new Array<Fact>(factCount);
    for (let place = 0; place < factCount; place++) facts[place] = texts[codes[at++]!];
    entries.push({ timeMs: timesMs[i]!, ip, facts });
  }
  return entries;
}
