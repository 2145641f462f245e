import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lexer, type Token, type Tokens, walkTokens } from 'marked';

export const ROOT = join(__dirname, '../..');

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

/** Every token of a page in reading order, nested ones included. */
export function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  void walkTokens(lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

/** The fenced blocks in these languages, each named by its page and the line of its fence. */
export function snippetsIn(...languages: string[]) {
  return PAGES.flatMap((page) => {
    const markdown = read(page);
    let offset = 0;
    return tokensOf(markdown)
      .filter((token): token is Tokens.Code => token.type === 'code' && languages.includes(token.lang))
      .map(({ lang, text }) => {
        offset = markdown.indexOf(`\`\`\`${lang}\n`, offset) + 1;
        return { place: `${page}:${markdown.slice(0, offset).split('\n').length}`, text };
      });
  });
}
