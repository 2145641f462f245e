// Builds dist/: ESM, CommonJS and types for every subpath. Code that subpaths share goes into dist/chunks, once.
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, extname, join, relative, sep } from 'node:path';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import {
  rollup,
  type InputOptions,
  type OutputOptions,
  type Plugin,
  type RollupBuild,
  type RollupCache,
} from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { minify } from 'terser';
import ts from 'typescript';
import manifest from '../package.json';
import { jsonSchema } from '../packages/rules/src/json-schema';
import tsconfig from '../tsconfig.base.json';
import { BUNDLED, notices, NOTICES_FILE } from './bundled';
import { EXTENSIONS } from './embed.cjs';
import { TEXT_PREFIX, textModule, writeTexts } from './embedded-texts';
import { bins, root, SCHEMA_FILE, subpaths, writeExports } from './entries';

const dist = join(root, 'dist');
const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const { options: compilerOptions } = ts.convertCompilerOptionsFromJson(
  { ...tsconfig.compilerOptions, module: 'esnext' },
  root,
);

function isLibrary(id: string): boolean {
  return id.startsWith('\0') || relative(root, id).split(sep).includes('node_modules');
}

/** Finds workspace packages by path, since a git install builds without workspace links. */
const workspace: Plugin = {
  name: 'workspace',
  resolveId(id, importer) {
    if (importer === undefined || isLibrary(importer)) return null;
    const found = ts.resolveModuleName(id, importer, { ...compilerOptions, baseUrl: root }, ts.sys);
    const module = found.resolvedModule;
    return module && !module.isExternalLibraryImport ? join(module.resolvedFileName) : null;
  },
};

/** It requires optional peers, which an ES module cannot do, so both builds load this one file as it is. */
const PEER_LOADER = join(root, 'packages/monitor/src/metrics/prometheus-clients.cjs');

const peerLoader: Plugin = {
  name: 'peer-loader',
  resolveId: (id) =>
    basename(id) === basename(PEER_LOADER) ? { id: `./${basename(id)}`, external: true } : null,
};

const PLATFORM = join(root, 'packages/core/src/platform');

/** Leaves the choice of a platform to the `imports` of package.json, so that all runtimes share the rest of the code. */
const platformImport: Plugin = {
  name: 'platform-import',
  resolveId: (id, importer) =>
    id === './node' && importer === join(PLATFORM, 'platform.ts')
      ? { id: '#platform', external: true }
      : null,
};

const compile: Plugin = {
  name: 'compile',
  transform(source, fileName) {
    if (isLibrary(fileName)) return null;
    if (EXTENSIONS.includes(extname(fileName))) return textModule(fileName);
    if (fileName === join(root, 'package.json')) return `export const version = '${manifest.version}';`;
    return ts.transpileModule(source, { fileName, compilerOptions }).outputText;
  },
};

/**
 * The code ships twice, since Jest and Node before 20.19 cannot require an ES module, and a bundler cannot prune CommonJS.
 * So it is made small, but not rewritten. For stack traces, functions and classes keep their names, and statements their lines.
 */
const shrink: Plugin = {
  name: 'shrink',
  async renderChunk(source, _, { format }) {
    const { code } = await minify(source, {
      ecma: 2020,
      module: format === 'es',
      toplevel: true,
      compress: false,
      keep_classnames: true,
      keep_fnames: true,
      // The comments that stay are those that an app's bundler reads.
      format: {
        semicolons: false,
        preserve_annotations: true,
        comments: /__NO_SIDE_EFFECTS__|Ignore: true|@vite-ignore/,
      },
    });
    return code!;
  },
};

const common: InputOptions = {
  external: (id) =>
    isBuiltin(id) ||
    id.startsWith('cloudflare:') ||
    id.startsWith(TEXT_PREFIX) ||
    declared.some((name) => id === name || id.startsWith(`${name}/`)),
  // Keeps a chunk from importing a package that it does not use, which may be a peer that is not installed.
  treeshake: { moduleSideEffects: 'no-external' },
  onwarn(warning, warn) {
    if (warning.code === 'UNRESOLVED_IMPORT') {
      throw new Error(`${warning.message} A package must be in dependencies, peerDependencies or BUNDLED.`);
    }
    // Such as a type that a user's declaration file would have no way to name.
    if (warning.plugin === 'dts') throw new Error(warning.message);
    if (warning.code === 'CIRCULAR_DEPENDENCY' && warning.ids?.every(isLibrary)) return;
    if (warning.code === 'INVALID_ANNOTATION' && isLibrary(warning.id ?? '')) return;
    // TypeScript's helpers for decorators read a top-level `this`, and work without one.
    if (warning.code !== 'THIS_IS_UNDEFINED') warn(warning);
  },
};

function output(format: 'es' | 'cjs', extension: string): OutputOptions {
  return {
    dir: dist,
    format,
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `chunks/shared-[hash].${extension}`,
    exports: 'named',
    // `require('#platform')` gives the module, whether it is CommonJS or a bundler has converted it.
    interop: (id) => (id === '#platform' ? 'esModule' : 'default'),
    generatedCode: { preset: 'es2015', symbols: false },
    hoistTransitiveImports: false,
  };
}

/** One chunk, since a type that one chunk exports to another is out of a user's reach. */
function coreTypes(id: string): string | undefined {
  const isShared = ['core', 'http', 'limiter'].some((name) => id.startsWith(join(root, 'packages', name)));
  return isShared && !id.startsWith(join(root, 'packages/limiter/src/index.')) ? 'core' : undefined;
}

function codePlugins(): Plugin[] {
  return [
    compile,
    nodeResolve({ resolveOnly: BUNDLED, mainFields: ['module', 'main'] }),
    commonjs({ include: /node_modules/, strictRequires: false }),
    shrink,
  ];
}

function bundle(input: Record<string, string>, plugins: Plugin[], cache?: RollupCache): Promise<RollupBuild> {
  return rollup({ ...common, input, cache, plugins: [peerLoader, platformImport, workspace, ...plugins] });
}

async function build(): Promise<void> {
  const esm = await bundle({ ...subpaths, ...bins }, codePlugins());
  const commonJs = await bundle(subpaths, codePlugins(), esm.cache);
  const types = await bundle(subpaths, [dts()]);
  const node = await bundle({ 'platform/node': join(PLATFORM, 'node.ts') }, codePlugins());
  const workerd = await bundle({ 'platform/workerd': join(PLATFORM, 'workerd/index.ts') }, codePlugins());

  rmSync(dist, { recursive: true, force: true });
  await esm.write(output('es', 'mjs'));
  await commonJs.write(output('cjs', 'cjs'));
  await node.write(output('es', 'mjs'));
  await node.write(output('cjs', 'cjs'));
  await workerd.write(output('es', 'mjs'));
  // Both builds share the chunks of types. Each has its own entries, since a framework's types may differ by format.
  const typeOutput = { ...output('es', 'd.cts'), manualChunks: coreTypes, minifyInternalExports: false };
  await types.write(typeOutput);
  await types.write({ ...typeOutput, entryFileNames: '[name].d.mts' });
  writeTexts(join(dist, 'text'));
  copyFileSync(PEER_LOADER, join(dist, basename(PEER_LOADER)));
  writeFileSync(join(dist, SCHEMA_FILE), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
  writeExports();
  // Last, since build-if-stale.mjs takes this file's time for that of a finished build.
  writeFileSync(join(dist, NOTICES_FILE), notices());
}

build().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
