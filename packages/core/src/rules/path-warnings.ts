import type { ParsedRule } from './schema';

export interface RuleWarning {
  readonly code: string;
  readonly message: string;
  /** The same for the same rule and cause, wherever the rule stands in its list or file. */
  readonly id: string;
}

/** Notations of other tools, which a pattern takes as literal text. */
const MISTAKES: readonly [sign: RegExp, advice: string][] = [
  [/\$\{|\{\{\s*[\w.]+\s*\}\}/, 'Variables are not filled in. Write the value itself.'],
  [/[,;\s]\/|,\s|,$|\|/, "Write several paths as a list, such as ['/login', '/signup']."],
  [/\s$/, 'Remove the space at its end.'],
  [
    /(?:[/.=_-]|\/v)\{[a-z_][\w-]*(?:[:*][^{}/]*)?\}(?![\w:])|<[\w:-]+>/i,
    "Write a parameter with a colon, as in '/users/:id'.",
  ],
  [/\{[\w.-]+,[\w.,-]+\}/, "Write each choice as a path in a list, such as ['/v1/*', '/v2/*']."],
  [
    /\/\.\*(?!\w)|\\[dws]|\^|\$$/i,
    "A path is not a regular expression. Write '/api/*' for all paths under /api, and ':id' for one segment.",
  ],
];

/** A warning for each path of a rule that is valid, but cannot match what its author meant. */
export function pathWarnings(
  { name = 'default', match }: Pick<ParsedRule, 'name' | 'match'>,
  kind = 'rule',
): RuleWarning[] {
  if (typeof match !== 'object') return [];
  return [...new Set([match.path ?? []].flat())].flatMap((path) => {
    // An escaped character is meant literally.
    const unescaped = path.replace(/\\[^a-z]/gi, 'x');
    const advice = MISTAKES.find(([sign]) => sign.test(unescaped))?.[1];
    if (advice === undefined) return [];
    const message =
      `The path ${JSON.stringify(path)} in ${kind} ${JSON.stringify(name)} cannot match the requests ` +
      `that it seems meant for, so the ${kind === 'option' ? kind : 'rule'} does not limit them. ${advice}`;
    return [{ code: 'PATH_CANNOT_MATCH', message, id: message }];
  });
}
