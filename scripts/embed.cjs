// Importing one of these files gives text, alike in the build, in Jest and under tsx.
const { readFileSync } = require('node:fs');
const { dirname, extname } = require('node:path');

exports.EXTENSIONS = ['.lua', '.css', '.browser'];

/**
 * Lua as it is. A style sheet, or the TypeScript in a `.browser` file, with all that it imports, ready to stand in a page.
 * @type {(path: string) => string}
 */
exports.textOf = (path) => {
  const contents = readFileSync(path, 'utf8');
  if (extname(path) === '.lua') return contents;
  const { outputFiles } = require('esbuild').buildSync({
    stdin: { contents, resolveDir: dirname(path), loader: extname(path) === '.css' ? 'css' : 'ts' },
    bundle: true,
    minify: true,
    // A page travels without the package's notices, and Preact's files have none of their own.
    banner: { js: '/*! Preact | (c) Jason Miller | MIT License */' },
    target: 'es2022',
    write: false,
  });
  return outputFiles[0].text;
};
