import { transformSync } from '@swc/core';
import type { Tokens } from 'marked';
import { read, tokensOf } from './manual';

/** Runs the first snippet under a heading as it is printed, with `names` in scope. Answers what it exports. */
export function runSnippet(page: string, heading: string, names: Record<string, unknown> = {}) {
  const tokens = tokensOf(read(page));
  const start = tokens.findIndex((token) => token.type === 'heading' && token.text === heading);
  if (start < 0) throw new Error(`${page} has no heading "${heading}".`);
  const snippet = tokens.slice(start).find((token): token is Tokens.Code => token.type === 'code')!;
  const { code } = transformSync(snippet.text, {
    jsc: { target: 'es2022', parser: { syntax: 'typescript' } },
    module: { type: 'commonjs' },
  });
  const exports = {};
  const scope = { require, exports, ...names };
  new Function(...Object.keys(scope), code)(...Object.values(scope));
  return exports as Record<string, never>;
}
