import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/**
 * Probes run under plain Node. A TypeScript loader would map `rate-limiter-kit` to its source and rewrite it;
 * this way every contender, ours included, is loaded exactly as an application loads it.
 */
export async function compileProbes(): Promise<void> {
  if (!existsSync(new URL('../../dist', import.meta.url))) {
    throw new Error('The benchmark measures the built package. Run `npm run build` first.');
  }
  await build({
    absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
    entryPoints: ['probes/*.ts'],
    outdir: 'dist',
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    tsconfigRaw: {},
  });
}
