import { readFileSync, writeFileSync } from 'node:fs';
import { sleep } from '../../packages/core/src/platform/platform';
import { allowOutagesInSuite } from '../support/outages';
import { passTimeUntil } from '../support/simulated-platform';
import { connect, limiterOn, newPath, simulate } from './sqlite-rig';

allowOutagesInSuite();

/** Long enough for probes that succeed to end an outage. */
const PROBING_MS = 1100;

/** A closed file in which the key "a" has used 1. */
async function usedFile(otherKeys = 0) {
  const path = newPath();
  const database = connect(path);
  const { limiter } = limiterOn(database);
  await Promise.all(['a', ...Array(otherKeys).keys()].map((key) => limiter.consume(`${key}`)));
  await limiter.close();
  database.close();
  return path;
}

describe('a locked file', () => {
  test.each([
    { state: 'in use', file: usedFile, remaining: 8 },
    { state: 'new', file: newPath, remaining: 9 },
  ])('that is $state refuses until it is unlocked, and is no outage', async ({ file, remaining }) => {
    const path = await file();
    const other = connect(path);
    other.exec('BEGIN EXCLUSIVE');
    // If the store kept this busy timeout, it would block for longer than the test may take.
    const { limiter, events } = limiterOn(connect(path, { timeout: 40_000 }), { storeTimeout: 200 });
    const turnsMs: number[] = [];

    const decision = limiter.consume('a');
    for (let decided; !decided;) {
      const startMs = performance.now();
      decided = await Promise.race([decision, sleep(2)]);
      turnsMs.push(performance.now() - startMs);
    }

    expect(await decision).toMatchObject({ allowed: false, reason: 'store', degraded: false });
    // The median, because a busy machine can hold up any one turn of the event loop.
    expect(turnsMs.sort((a, b) => a - b)[turnsMs.length >> 1]).toBeLessThan(200);
    expect(events).toEqual([expect.stringMatching(/^STORE_CONTENDED/)]);
    other.exec('COMMIT');
    // The call that was given up on is not counted later.
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining });
  });

  test('is waited for by default, for longer than a silent store', async () => {
    simulate();
    const path = await usedFile();
    const other = connect(path);
    const { limiter, events } = limiterOn(connect(path), { storeTimeout: undefined });
    other.exec('BEGIN IMMEDIATE');

    const decision = limiter.consume('a');
    expect(await Promise.race([decision, sleep(600).then(() => 'waiting')])).toBe('waiting');
    other.exec('COMMIT');

    expect(await decision).toMatchObject({ degraded: false, remaining: 8 });
    expect(events).toEqual([]);
  });
});

test('a long read by another connection holds up no decision', async () => {
  const path = await usedFile();
  connect(path).exec('BEGIN; SELECT * FROM rate_limits');
  const { limiter } = limiterOn(connect(path));
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 8 });
});

describe('a full file', () => {
  beforeEach(simulate);

  // These need pages of their own, while the row of a probe still fits.
  const newKeys = (limiter, start = 'new') =>
    Promise.all(Array.from({ length: 100 }, (_, i) => limiter.consume(`${start}${i}`)));
  // SQLite raises this to the number of pages that the file has.
  const FILL = 'PRAGMA max_page_count = 1';

  test('is one outage until there is room, and keeps no part of the transaction that failed', async () => {
    const database = connect(await usedFile());
    const { limiter, events } = limiterOn(database, { onStoreError: 'fallback' });
    database.exec(FILL);

    const [decision] = await Promise.all([limiter.consume('a'), newKeys(limiter)]);
    await sleep(PROBING_MS);

    expect(decision).toMatchObject({ allowed: true, degraded: true });
    expect(events).toEqual([expect.stringMatching(/disk is full\. Free some space/)]);
    database.exec('PRAGMA max_page_count = 10000');
    await passTimeUntil(() => events.includes('recovered'));
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 8 });
    expect(await limiter.consume('new0')).toMatchObject({ degraded: false, remaining: 9 });
  });

  test('recovers by deleting expired rows, in a process that could never write to it', async () => {
    const database = connect(await usedFile(300));
    const { limiter, events } = limiterOn(database, { clock: () => Date.now() + 86_400_000 });
    database.exec(FILL);

    expect((await newKeys(limiter))[0]).toMatchObject({ degraded: true });
    await passTimeUntil(() => events.includes('recovered'));

    expect((await newKeys(limiter)).filter(({ degraded }) => degraded)).toEqual([]);
  });
});

describe('a damaged file', () => {
  beforeEach(simulate);

  const PAGE = 4096;
  const pageOfRow = (file: Buffer) => Math.floor(file.lastIndexOf('"a"') / PAGE) * PAGE;

  test.each([
    { part: 'header', start: () => 0, cause: /not a database/ },
    { part: 'page of one row', start: pageOfRow, cause: /malformed/ },
  ])('is one outage until its $part is restored', async ({ start, cause }) => {
    const path = await usedFile(300);
    // This leaves no old copy of the row in a free part of a page.
    const tidier = connect(path);
    tidier.exec('VACUUM');
    tidier.close();
    const whole = readFileSync(path);
    writeFileSync(path, Buffer.from(whole).fill('x', start(whole), start(whole) + PAGE));
    const { limiter, events } = limiterOn(connect(path), { onStoreError: 'refuse' });

    expect(await limiter.consume('a')).toMatchObject({ allowed: false, degraded: true });
    await sleep(PROBING_MS);

    expect(events).toEqual([expect.stringMatching(cause)]);
    expect(events[0]).toContain('The file is damaged.');
    writeFileSync(path, whole, { flag: 'r+' });
    await passTimeUntil(() => events.includes('recovered'));
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 8 });
  });
});

test('a read-only connection is an outage that says so', async () => {
  const { limiter, events } = limiterOn(connect(await usedFile(), { readonly: true }));
  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  expect(events).toEqual([expect.stringMatching(/readonly database\. The connection must not be read-only/)]);
});

test('a connection that is closed while in use is an outage that says so', async () => {
  const database = connect(newPath());
  const { limiter, events } = limiterOn(database);
  await limiter.consume('a');
  database.close();
  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  expect(events).toEqual([expect.stringContaining('The connection was closed.')]);
});

test("the app's own transaction on the connection is an outage, and is left as it was", async () => {
  const database = connect(newPath());
  const { limiter, events } = limiterOn(database);
  await limiter.consume('a');
  database.exec('BEGIN; CREATE TABLE orders (id); INSERT INTO orders VALUES (7)');

  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  database.exec('COMMIT');

  expect(events).toEqual([expect.stringContaining('Give the store a connection of its own.')]);
  expect(database.prepare('SELECT id FROM orders').all()).toEqual([{ id: 7 }]);
});
