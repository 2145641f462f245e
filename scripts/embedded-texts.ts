// Lua, style sheets and the pages' scripts go into dist/text, once for both builds: a CommonJS file for each package.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { piecesOf } from './embed.cjs';
import { root } from './entries';

/** The `imports` of package.json lead from here to dist/text. */
export const TEXT_PREFIX = '#text/';

const textsByPackage = new Map<string, Map<string, string>>();

/** Keeps a file's text for `writeTexts`, and gives the code of a module that imports it from there. */
export function textModule(path: string): string {
  const imports = piecesOf(path).map(({ source, text }, index) => {
    const [owner, , ...steps] = relative(join(root, 'packages'), source).split(sep);
    const name = steps.join('_').replace(/\W/g, '_');
    const texts = textsByPackage.get(owner!) ?? new Map<string, string>();
    textsByPackage.set(owner!, texts.set(name, text));
    return `import { ${name} as piece${index} } from '${TEXT_PREFIX}${owner}';`;
  });
  return `${imports.join('\n')}\nexport default ${imports.map((_, index) => `piece${index}`).join(' + ')};`;
}

export function writeTexts(directory: string): void {
  mkdirSync(directory);
  for (const [owner, texts] of textsByPackage) {
    const lines = [...texts].map(([name, text]) => `exports.${name} = ${JSON.stringify(text)};\n`);
    writeFileSync(join(directory, `${owner}.cjs`), lines.sort().join(''));
  }
}
