import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import type { Entry } from '../src/logs/entry';
import { LogFile } from '../src/logs/log-file';
import { Traffic } from '../src/logs/traffic';
import type { Report } from '../src/replay/report';
import { merged, sortedRuns } from '../src/replay/sort';
import { Spool } from '../src/replay/spool';
import { seed } from '../../../test/support/seed';
import { ALB_RULE, writeAlbLogs } from './alb-logs';
import { logLine } from './browsing-log';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const save = scratchFolder();
const RULES = save({ rules: [ALB_RULE] });
const root = dirname(RULES);

async function replay(...logs: string[]): Promise<Report> {
  const { stdout, stderr } = await rateLimiter(['replay', ...logs, '--rules', RULES, '--json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout) as Report;
}

function folderOf(name: string, files: Record<string, string>): string {
  mkdirSync(join(root, name));
  for (const [file, text] of Object.entries(files)) writeFileSync(join(root, name, file), text);
  return join(root, name);
}

test('the files of three ALB nodes refuse nothing, as a directory or in any order', async () => {
  const files = writeAlbLogs(join(root, 'alb'), 6);
  const expected = { requests: 2700, refused: 0, warnings: [], rules: [{ requests: 2700 }] };
  expect(await replay(join(root, 'alb'))).toMatchObject(expected);
  expect(await replay(...files.reverse())).toMatchObject(expected);
});

test('a log that runs backwards is put in order', async () => {
  const log = Array.from({ length: 45_000 }, (_, i) => logLine(45_000 - i, '192.0.2.1', '/api/a'));
  expect(await replay(save(log.join('')))).toMatchObject({ requests: 45_000, refused: 0, warnings: [] });
});

test('one file is open at a time', async () => {
  const streams: Readable[] = [];
  const open = () => {
    expect(streams.filter(({ destroyed }) => !destroyed)).toEqual([]);
    streams.push(Readable.from([logLine(0, '192.0.2.1')]));
    return streams.at(-1)!;
  };
  const files = [1, 2, 3].map(() => new LogFile('-', open));
  const batches = await Readable.from(new Traffic(files, { fields: new Map() }).batches([])).toArray();
  expect(batches.flat()).toHaveLength(3);
});

describe('a directory', () => {
  const line = logLine(0, '192.0.2.1', '/api/a');

  test('gives each file once, whatever links to it, and no hidden file', async () => {
    const folder = folderOf('links', { 'a.log': line, '.a.log.swp': line });
    symlinkSync(join(folder, 'a.log'), join(folder, 'current'));
    symlinkSync(folder, join(folder, 'loop'));
    symlinkSync(join(folder, 'gone'), join(folder, 'stale'));
    expect(await replay(folder, join(folder, 'a.log'))).toMatchObject({ requests: 1, warnings: [] });
  });

  test('may hold other files, of which the first few are named', async () => {
    const others = Object.fromEntries([...'1234567'].map((n) => [`error.log.${n}`, 'junk\n']));
    const { requests, warnings } = await replay(folderOf('mixed', { 'access.log': line, ...others }));
    expect([requests, warnings.length]).toEqual([1, 6]);
    expect(warnings[0]).toMatch(/error\.log\.1 was skipped/);
    expect(warnings[5]).toMatch(/in 2 more files/);
  });

  test('with no log is an error that shows a line', async () => {
    const result = await rateLimiter(['replay', folderOf('none', { a: 'junk' }), '--rules', RULES]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/No line is readable[^]*junk/) });
  });
});

test('any requests come back as from a stable sort, through a file with no name and few runs', async () => {
  const fact = fc.constantFrom(null, undefined, '', 'é', '\ud800', 'x'.repeat(900));
  const entry = fc.record({ timeMs: fc.nat(20), ip: fc.ipV4(), facts: fc.tuple(fact, fact) });
  const property = fc.asyncProperty(fc.array(entry, { maxLength: 120, size: 'max' }), async (entries) => {
    const spool = new Spool(500);
    const runs = await sortedRuns([entries], spool, { runBytes: 2000, blockBytes: 1000, mostRuns: 3 });
    expect(runs.length).toBeLessThanOrEqual(3);
    expect(readdirSync(tmpdir()).filter((name) => /^rate-limiter-[\da-f-]{36}$/.test(name))).toEqual([]);
    for (let pass = 0; pass < 2; pass++) {
      const found: Entry[] = [];
      for await (const batch of merged(runs)) found.push(...batch);
      expect(found).toEqual([...entries].sort((a, b) => a.timeMs - b.timeMs));
    }
    await spool.close();
  });
  await fc.assert(property, { seed, numRuns: 25 });
});
