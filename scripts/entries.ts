import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import manifest from '../package.json';
import tsconfig from '../tsconfig.base.json';

export const root = join(__dirname, '..');

/** The JSON Schema of a rules file, for editors. */
export const SCHEMA_FILE = 'rules.schema.json';

/**
 * Output name to source file. The table is `paths` in tsconfig.base.json, which tsc, tsx and Jest read too:
 * each `rate-limiter-kit/NAME` line there is a public subpath. NAME may have several levels.
 */
export const subpaths: Record<string, string> = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths)
    .filter(([specifier]) => specifier.split('/')[0] === manifest.name)
    .map(([specifier, sources]) => [
      specifier.slice(manifest.name.length + 1) || 'index',
      join(root, ...sources),
    ]),
);

/** A `bin` line in package.json that names `dist/NAME.mjs` is built from `packages/NAME/src/bin.ts`. */
export const bins: Record<string, string> = Object.fromEntries(
  Object.values((manifest as { bin?: Record<string, string> }).bin ?? {})
    .map((file) => basename(file, '.mjs'))
    .map((name) => [name, join(root, 'packages', name, 'src/bin.ts')]),
);

/** Brings `exports` and `typesVersions` in package.json into line with the table. */
export function writeExports(): void {
  const exports: Record<string, unknown> = {};
  const node10Types: Record<string, string[]> = {};
  for (const name of Object.keys(subpaths)) {
    const file = `./dist/${name}`;
    exports[name === 'index' ? '.' : `./${name}`] = {
      import: { types: `${file}.d.mts`, default: `${file}.mjs` },
      require: { types: `${file}.d.cts`, default: `${file}.cjs` },
    };
    if (name !== 'index') node10Types[name] = [`${file}.d.cts`];
  }
  exports[`./${SCHEMA_FILE}`] = `./dist/${SCHEMA_FILE}`;
  node10Types[SCHEMA_FILE] = [`./dist/${SCHEMA_FILE}`];
  exports['./package.json'] = './package.json';

  const path = join(root, 'package.json');
  const current = JSON.parse(readFileSync(path, 'utf8')) as object;
  const wanted = { ...current, exports, typesVersions: { '*': node10Types } };
  if (JSON.stringify(wanted) !== JSON.stringify(current)) {
    writeFileSync(path, `${JSON.stringify(wanted, null, 2)}\n`);
  }
}
