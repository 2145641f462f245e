// Express swaps the prototype of every request, and after that each new property makes V8 copy the request's layout.
// That takes longer than a whole decision. So there the first note goes on the request's list of raw headers, hidden.

/** A registered symbol, so that the ESM and CommonJS builds see each other's notes. */
const NOTE = Symbol.for('rate-limiter-kit.applied');

interface Note {
  /** The request that it was written for. */
  readonly request: object | undefined;
}

interface Noted {
  [NOTE]?: Note;
  rawHeaders?: Noted;
}

export function readNote(request: Noted, hasOwnLayout: boolean): Note | undefined {
  const own = hasOwnLayout ? Reflect.get(request, NOTE) : request[NOTE];
  if (own !== undefined) return own;
  const first = (hasOwnLayout ? Reflect.get(request, 'rawHeaders') : request.rawHeaders)?.[NOTE];
  // A GraphQL field's view inherits from its request. A test's made-up requests may share one list.
  return first && (first.request === request || first.request === Object.getPrototypeOf(request))
    ? first
    : undefined;
}

export function writeNote(request: Noted, note: Note, isFirstOnOwnLayout: boolean): void {
  const list =
    isFirstOnOwnLayout && Object.hasOwn(request, 'rawHeaders')
      ? Reflect.get(request, 'rawHeaders')
      : undefined;
  // This fails on a list that is frozen, or that already has another request's note.
  if (!Array.isArray(list) || !Reflect.defineProperty(list, NOTE, { value: note })) request[NOTE] = note;
}
