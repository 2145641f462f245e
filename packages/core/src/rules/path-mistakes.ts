/** Notations of other tools, which a pattern would take as literal text. */
const MISTAKES: readonly [sign: RegExp, advice: string][] = [
  [/\$\{|\{\{\s*[\w.]+\s*\}\}/, 'Variables are not filled in, so write the value itself.'],
  [/[,;\s]\/|,\s|,$|\|/, "Write several paths as a list, such as ['/login', '/signup']."],
  [/\s$/, 'Remove the space at its end.'],
  [
    /(?:[/.=_-]|\/v)\{[a-z_][\w-]*(?:[:*][^{}/]*)?\}(?![\w:])|<[\w:-]+>/i,
    "Write a parameter with a colon, as in '/users/:id', and list both paths for an optional word.",
  ],
  [/\{[\w.-]+,[\w.,-]+\}/, "Write each choice as a path in a list, such as ['/v1/*', '/v2/*']."],
  [
    /\/\.\*(?!\w)|\\[dws]|\^|\$$/i,
    "A path is not a regular expression. Write '/api/*' for all paths under /api, and ':id' for one segment.",
  ],
];

const ESCAPE_ADVICE = 'If a sign is meant literally, put a backslash before it (two in a quoted string)';

/** Why a pattern that compiles still cannot match what its author meant. */
export function pathMistake(pattern: string): string | undefined {
  const unescaped = pattern.replace(/\\[^a-z]/gi, 'x');
  const advice = MISTAKES.find(([sign]) => sign.test(unescaped))?.[1];
  return advice && `cannot match the requests that it seems meant for. ${advice} ${ESCAPE_ADVICE}`;
}
