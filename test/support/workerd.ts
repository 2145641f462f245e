// Runs a Worker on workerd, bundled from our sources as wrangler would bundle it.
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { Miniflare, type MiniflareOptions } from 'miniflare';

const root = join(__dirname, '../..');

/** Does for the sources what `#platform` does in the built package. */
const workerdPlatform: Plugin = {
  name: 'workerd-platform',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/node$/ }, ({ resolveDir }) =>
      resolveDir === join(root, 'packages/core/src/platform')
        ? { path: join(resolveDir, 'workerd/index.ts') }
        : undefined,
    ),
};

/** An import of a Node module fails, unless `nodejsCompat` is on. Relative imports start at `resolveDir`. */
export async function bundleWorker(
  source: string,
  resolveDir = root,
  nodejsCompat = false,
  plugins: Plugin[] = [],
): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents: source, loader: 'ts', resolveDir },
    bundle: true,
    format: 'esm',
    target: 'es2024',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*', ...(nodejsCompat ? ['node:*'] : [])],
    keepNames: true,
    tsconfig: join(root, 'tsconfig.base.json'),
    plugins: [workerdPlatform, ...plugins],
    logLevel: 'silent',
    write: false,
  });
  return outputFiles[0]!.text;
}

export interface Worker {
  readonly miniflare: Miniflare;
  readonly url: URL;
  /** What workerd has printed so far. */
  log(): string;
  fetch(path?: string, init?: RequestInit): Promise<Response>;
  stop(): Promise<void>;
}

/** `source` is TypeScript. `options` are miniflare's, such as `durableObjects` or `compatibilityFlags`. */
export async function startWorker(
  source: string,
  options: Partial<MiniflareOptions> = {},
  resolveDir = root,
  plugins: Plugin[] = [],
): Promise<Worker> {
  let log = '';
  const { compatibilityFlags } = options as { compatibilityFlags?: string[] };
  const contents = await bundleWorker(
    source,
    resolveDir,
    compatibilityFlags?.includes('nodejs_compat'),
    plugins,
  );
  const miniflare = new Miniflare({
    modules: [{ type: 'ESModule', path: 'worker.mjs', contents }],
    compatibilityDate: '2026-04-01',
    handleRuntimeStdio(...streams: NodeJS.ReadableStream[]) {
      for (const stream of streams) stream.on('data', (chunk) => (log += chunk));
    },
    ...options,
    // Otherwise miniflare fetches sample request data from Cloudflare.
    cf: false,
  } as MiniflareOptions);
  const stop = () => miniflare.dispose();
  try {
    const url = await miniflare.ready;
    return {
      miniflare,
      url,
      log: () => log,
      fetch: (path = '/', init) => fetch(new URL(path, url), init),
      stop,
    };
  } catch (error) {
    await stop().catch(() => undefined);
    throw new Error(`${(error as Error).message}\n${log}`, { cause: error });
  }
}
