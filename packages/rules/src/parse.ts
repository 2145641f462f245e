import { Composer, type CST, type Document, type ErrorCode, Lexer, type LineCounter, Parser } from 'yaml';

// The library's parseDocument builds the whole tree and an Error for every fault, which for a file of a million
// commas or brackets fills the heap. These are the same steps, but they stop at the first fault.

/** A valid file nests seven levels deep, and a few more with merges. */
const MAX_DEPTH = 100;

/** More than a list of distinct addresses or numbers can have in 1 MB. Each entry costs about 1 KB to parse. */
const MAX_ENTRIES = 200_000;
const INDICATORS = [',', '-', ':', '?', '[', '{', ']', '}'];

const TOO_DEEP = 'The file is nested too deeply. Check its brackets and indentation.';
const SYNTAX_ADVICE = 'Check the indentation, brackets and quotes here and on the line above.';
const ADVICE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  NON_STRING_KEY: 'A field name must be plain text. If this is a template, fill in its {{ }} first.',
};

type FaultAt = (offset: number, message: string) => Error;
type Place = number | readonly [number, ...number[]] | { offset: number };

function syntaxAdvice(message: string): string {
  return `${message.slice(0, 200)}. ${SYNTAX_ADVICE}`;
}

function offsetOf(place: Place): number {
  if (typeof place === 'number') return place;
  return 'offset' in place ? place.offset : place[0];
}

/** Only splits the text, which is far cheaper than building its tree. */
function checkEntries(text: string, faultAt: FaultAt): void {
  if (text.length <= MAX_ENTRIES) return;
  const counts = new Map(INDICATORS.map((indicator) => [indicator, 0]));
  for (const lexeme of new Lexer().lex(text)) {
    const count = counts.get(lexeme);
    if (count === MAX_ENTRIES)
      throw faultAt(0, `The file has too many entries: "${lexeme}" stands in it more than 200,000 times.`);
    if (count !== undefined) counts.set(lexeme, count + 1);
  }
}

function* tokensOf(text: string, lines: LineCounter, faultAt: FaultAt): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  let previous = '';
  lines.addNewLine(0);
  checkEntries(text, faultAt);
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    if (lexeme === ',' && previous === ',') throw faultAt(offset, 'There is no value before this comma.');
    if (lexeme.trim() !== '') previous = lexeme;
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw faultAt(token.offset, syntaxAdvice(token.message));
      yield token;
    }
    if (parser.stack.length > MAX_DEPTH) throw faultAt(offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** The one YAML document in `text`. It fills `lines`, and throws what `faultAt` makes of the first fault. */
export function parseYaml(text: string, lines: LineCounter, faultAt: FaultAt): Document {
  const composer = new Composer({
    merge: true,
    // Keeps a plan named 007 from becoming 7.
    stringKeys: true,
    // The library's check takes quadratic time and does not name the key.
    uniqueKeys: false,
  });
  let first: Error | undefined;
  const onError = (place: Place, code: ErrorCode, message: string): never => {
    // The composer catches what is thrown inside a collection, and reports it here again.
    first ??= faultAt(offsetOf(place), ADVICE[code] ?? syntaxAdvice(message));
    throw first;
  };
  // It has no option for this handler. Faults that do not pass through it are still found below.
  Object.assign(composer, { onError });
  const [document, second] = composer.compose(tokensOf(text, lines, faultAt), true, text.length);
  const problem = document!.errors[0] ?? document!.warnings[0];
  if (problem !== undefined) onError(problem.pos, problem.code, problem.message);
  if (second === undefined) return document!;
  throw faultAt(
    second.range[0],
    'A second document starts here. Remove the "---" and keep one "rules" list.',
  );
}
