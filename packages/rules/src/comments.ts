import stripJsonComments from 'strip-json-comments';

const STRINGS_AND_WORDS = /"(?:[^"\\]|\\.)*"?|true|false|null/g;
const NUMBERS_AND_PUNCTUATION = /^\s*[{[][\s\d_.eE+,:{}[\]-]*$/;

/** JSON with its comments turned into spaces. YAML is left alone, since there `/api/*` opens no comment. */
export function withoutJsonComments(text: string): string {
  if (!/^\s*[{[/]/.test(text)) return text;
  const stripped = stripJsonComments(text);
  const rest = stripped.replace(STRINGS_AND_WORDS, '');
  return NUMBERS_AND_PUNCTUATION.test(rest) && /[}\]]$/.test(rest.trimEnd()) ? stripped : text;
}
