// Importing one of these files gives text, alike in the build, in Jest and under tsx.
const { readFileSync } = require('node:fs');
const { dirname, extname } = require('node:path');

exports.EXTENSIONS = ['.lua', '.css', '.browser'];

const CHART_LIBRARY = require.resolve('../packages/report/src/browser/chart-library.ts');

/** @type {(path: string, options?: import('esbuild').BuildOptions) => string} */
function bundled(path, options) {
  const loader = extname(path) === '.css' ? 'css' : 'ts';
  const { outputFiles } = require('esbuild').buildSync({
    stdin: { contents: readFileSync(path, 'utf8'), resolveDir: dirname(path), loader },
    bundle: true,
    minify: true,
    target: 'es2022',
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/**
 * Lua as it is. A style sheet, or the TypeScript in a `.browser` file, with all that it imports, ready to stand in a page.
 * The text comes in pieces, each with the file that it was made from, so that the build can keep a shared piece once.
 * @type {(path: string) => { source: string, text: string }[]}
 */
exports.piecesOf = (path) => {
  if (extname(path) === '.lua') return [{ source: path, text: readFileSync(path, 'utf8') }];
  if (extname(path) === '.css') return [{ source: path, text: bundled(path) }];
  const page = bundled(path, {
    // esbuild leaves a call of `require` in its place.
    external: ['*/chart-library'],
    // A page travels without the package's notices, and Preact's files have none of their own.
    banner: { js: '/*! Preact | (c) Jason Miller | MIT License */\n((require) => {' },
    footer: { js: '})(() => chartLibrary);' },
  });
  return [
    { source: CHART_LIBRARY, text: bundled(CHART_LIBRARY, { globalName: 'chartLibrary' }) },
    { source: path, text: page },
  ];
};

/** @type {(path: string) => string} */
exports.textOf = (path) =>
  exports
    .piecesOf(path)
    .map(({ text }) => text)
    .join('');
