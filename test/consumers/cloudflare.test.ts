import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';
import { createProject, packed, versioned } from './project';

test('the example Worker admits exactly its limit, with the bindings of its wrangler configuration', async () => {
  const { scratch, tarball } = packed();
  const dir = join(scratch, 'cloudflare');
  await createProject(dir, 'hono', [tarball, ...versioned('hono')]);
  cpSync(join(dir, 'node_modules/rate-limiter-kit/examples/cloudflare'), dir, { recursive: true });
  const config = JSON.parse(readFileSync(join(dir, 'wrangler.json'), 'utf8'));
  // With wrangler's conditions, and no stand-in for any module of Node.
  const { outputFiles } = await build({
    entryPoints: [join(dir, config.main)],
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*'],
    write: false,
  });
  const onSqlite = config.migrations.flatMap((migration) => migration.new_sqlite_classes ?? []);
  const miniflare = new Miniflare({
    cf: false,
    modules: [{ type: 'ESModule', path: 'worker.mjs', contents: outputFiles[0]!.text }],
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name: className }) => [
        name,
        { className, useSQLite: onSqlite.includes(className) },
      ]),
    ),
  });
  try {
    const url = await miniflare.ready;
    const get = async (address: string) => {
      const response = await fetch(url, { headers: { 'cf-connecting-ip': address } });
      return { status: response.status, text: await response.text() };
    };
    const answers = await Promise.all(Array.from({ length: 100 }, () => get('192.0.2.1')));
    const admitted = answers.filter(({ status }) => status === 200).map(({ text }) => JSON.parse(text));
    expect(admitted.sort((a, b) => a.remaining - b.remaining)).toEqual(
      Array.from({ length: 20 }, (_, remaining) => ({ message: 'Hello!', remaining, degraded: false })),
    );
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(80);
    expect((await get('192.0.2.2')).status).toBe(200);
  } finally {
    await miniflare.dispose();
  }
});
