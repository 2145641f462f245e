import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './entries';

/**
 * The libraries that every limiter loads, and the hashes of a Worker. Copying the parts in use into dist/ saves an app from finding and
 * reading about a hundred files at start-up. They are devDependencies, so no public type may name them.
 * A library that parses what clients send belongs in `dependencies`, where an audit sees it and a fix can be installed.
 */
export const BUNDLED = ['@noble/hashes', 'fastest-levenshtein', 'ms', 'zod'];

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

/** Preact, Chart.js and its one dependency go into the scripts of the HTML pages, which embed.cjs builds. */
function embeddedDirectories(): string[] {
  const chart = realpathSync(join(root, 'node_modules/chart.js'));
  return [
    join(root, 'node_modules/preact'),
    chart,
    dirname(require.resolve('@kurkle/color', { paths: [chart] })).replace(/[\\/]dist$/, ''),
  ];
}

function noticeOf(directory: string): string {
  const manifest = readFileSync(join(directory, 'package.json'), 'utf8');
  const { name, version } = JSON.parse(manifest) as { name: string; version: string };
  const file = readdirSync(directory).find((each) => /^licen[cs]e/i.test(each));
  if (file === undefined) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  return `${name} ${version}\n\n${readFileSync(join(directory, file), 'utf8').trim()}\n`;
}

/** The licence of each library whose code is in dist/. */
export function notices(): string {
  const directories = [...BUNDLED.map((name) => join(root, 'node_modules', name)), ...embeddedDirectories()];
  return [
    'The files in this directory include code from these libraries.\n',
    ...directories.map(noticeOf),
  ].join(`\n${'-'.repeat(80)}\n\n`);
}
