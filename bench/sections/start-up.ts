import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { median } from '../harness/median';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';

interface Contender {
  readonly specifier: string;
  readonly options: string;
}

const OURS: Contender = { specifier: 'rate-limiter-kit/express', options: "{ limit: 100, window: '1m' }" };
const PEER: Contender = { specifier: 'express-rate-limit', options: '{ limit: 100, windowMs: 60_000 }' };
const FORMATS = [
  { name: 'ESM', extension: 'mjs', load: 'await import' },
  { name: 'CommonJS', extension: 'cjs', load: 'require' },
];
const LAUNCHES = 21;
const TARGET_RATIO = 2;
const TARGET_BUNDLE_KB = 190;
const TARGET_INSTALLED_KB = 2500;

const directory = new URL('../dist/', import.meta.url);

/** The script loads nothing else, because an ordinary probe would have warmed up Node's module loader. */
function startUpMs({ specifier, options }: Contender, { extension, load }: (typeof FORMATS)[number]): number {
  const script = fileURLToPath(new URL(`start-up.${extension}`, directory));
  writeFileSync(
    script,
    `const startMs = performance.now();
    (${load}('${specifier}')).rateLimit(${options});
    const elapsedMs = performance.now() - startMs;
    console.log(String(elapsedMs));`,
  );
  const env = { ...process.env, NODE_ENV: 'production' };
  return Number(execFileSync(process.execPath, [script], { encoding: 'utf8', env }));
}

function bundleKb({ specifier, options }: Contender, minify: boolean): number {
  const { outputFiles } = buildSync({
    stdin: {
      contents: `import { rateLimit } from '${specifier}'; export default rateLimit(${options});`,
      resolveDir: fileURLToPath(directory),
    },
    bundle: true,
    minify,
    platform: 'node',
    external: ['express'],
    format: 'esm',
    // The repository's own settings would lead to the source, and not to the built package.
    tsconfigRaw: {},
    logLevel: 'error',
    write: false,
  });
  return outputFiles[0]!.contents.length / 1000;
}

function ourInstalledKb(): number {
  const cwd = fileURLToPath(new URL('../../', directory));
  const args = ['pack', '--dry-run', '--json', '--ignore-scripts'];
  const listing = execFileSync('npm', args, { cwd, encoding: 'utf8' });
  return (JSON.parse(listing) as [{ unpackedSize: number }])[0].unpackedSize / 1000;
}

function peerInstalledKb(): number {
  const home = join(dirname(createRequire(directory).resolve(PEER.specifier)), '..');
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((path) => !path.startsWith('node_modules'))
    .map((path) => statSync(join(home, path)))
    .filter((entry) => entry.isFile());
  return files.reduce((bytes, { size }) => bytes + size, 0) / 1000;
}

function sizeRow(name: string, oursKb: number, peerKb: number, targetKb?: number): string[] {
  const target = targetKb === undefined ? '' : `< ${targetKb} kB: ${oursKb < targetKb ? 'met' : 'MISSED'}`;
  return [name, figure(oursKb), figure(peerKb), target];
}

export async function startUp(): Promise<void> {
  printHeading(
    'Start-up',
    `The time to import the Express adapter and create a one-rule limiter, as the median of ${LAUNCHES} fresh processes. Then the size of the same code when esbuild bundles it with its dependencies, and of the installed package without them.`,
  );
  printTable(
    ['Format', 'rate-limiter-kit, ms', 'express-rate-limit, ms', 'Ratio', 'Target'],
    FORMATS.map((format) => {
      // They take turns, so that a busy spell of the machine hits both alike.
      const pairs = Array.from({ length: LAUNCHES }, () => ({
        ours: startUpMs(OURS, format),
        peer: startUpMs(PEER, format),
      }));
      const oursMs = median(pairs.map(({ ours }) => ours));
      const peerMs = median(pairs.map(({ peer }) => peer));
      const ratio = oursMs / peerMs;
      return [format.name, figure(oursMs, 1), figure(peerMs, 1), times(ratio), verdict(ratio, TARGET_RATIO)];
    }),
  );
  printTable(
    ['Size', 'rate-limiter-kit, kB', 'express-rate-limit, kB', 'Target'],
    [
      sizeRow('Bundle, minified', bundleKb(OURS, true), bundleKb(PEER, true), TARGET_BUNDLE_KB),
      sizeRow('Bundle, not minified', bundleKb(OURS, false), bundleKb(PEER, false)),
      sizeRow('Installed', ourInstalledKb(), peerInstalledKb(), TARGET_INSTALLED_KB),
    ],
  );
}
