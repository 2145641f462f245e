import type { Report } from '../src/replay/report';
import { rateLimiter } from './command-line';
import { AT, COMBINED_TAIL as TAIL, FORWARDING, SAMPLES } from './log-samples';
import { scratchFolder } from './scratch';

const save = scratchFolder();
const RULES = save({ rules: [{ limit: 1, window: '1m' }] });

const run = (log: string, ...flags: string[]) =>
  rateLimiter(['replay', '-', '--rules', RULES, '--json', ...flags], log);

async function replayed(log: string, ...flags: string[]) {
  const { stdout, stderr } = await run(log, ...flags);
  expect(stderr).toBe('');
  const { rules, warnings } = JSON.parse(stdout) as Report;
  return { clients: rules[0]!.clients.count, warnings };
}

const logOf = (count: number, line: (client: string, i: number) => string) =>
  Array.from({ length: count }, (_, i) => `${line(`203.0.113.${(i % 250) + 1}`, i)}\n`).join('');
const main = (client: string) => `10.0.0.5 ${TAIL} "${client}"`;
const direct = (client: string) => `${client} ${TAIL}`;
const json = (record: object) => JSON.stringify({ time: AT, ip: '10.0.0.5', ...record });
const THREE = { clients: 3, warnings: [] };

describe('behind a proxy', () => {
  test.each<[string, (client: string) => string]>([
    ...Object.entries(FORWARDING).map(([name, sample]): [string, (client: string) => string] => [
      name,
      (client) => sample('10.0.0.5', client),
    ]),
    ['a list with spaces', (client) => `${client}, 10.0.0.5 ${TAIL}`],
    ['two proxies', (client) => main(`192.0.2.66, ${client}, 10.0.0.6`)],
    ['X-Real-IP', (client) => json({ headers: { 'X-Real-IP': client } })],
    ['a field of its own', (client) => json({ xff: client })],
  ])('%s: the warning names the flag that finds the clients', async (_, line) => {
    const log = logOf(3, line);
    const { clients, warnings } = await replayed(log);
    expect({ clients, warnings }).toEqual({
      clients: 1,
      warnings: [expect.stringContaining('203.0.113.1,')],
    });
    expect(await replayed(log, .../use (\S+) (\S+)\./.exec(warnings[0]!)!.slice(1))).toEqual(THREE);
  });

  test.each(Object.entries(FORWARDING))('%s: --field ip=http_x_forwarded_for', async (_, sample) => {
    const log = logOf(3, (client) => sample('10.0.0.5', client));
    expect(await replayed(log, '--field', 'ip=http_x_forwarded_for')).toEqual(THREE);
  });

  test('ranges may be listed or repeated', async () => {
    const log = logOf(3, (client) => main(`${client}, 192.0.2.7`));
    expect(await replayed(log, '--trust-proxy', '10.0.0.0/8, 192.0.2.7')).toEqual(THREE);
    expect(await replayed(log, '--trust-proxy', '10.0.0.0/8', '--trust-proxy', '192.0.2.7')).toEqual(THREE);
  });

  test('a proxy that appears late in a long log is found', async () => {
    const { warnings } = await replayed(
      logOf(3000, (client, i) => (i < 2500 ? direct(client) : main(client))),
    );
    expect(warnings).toEqual([expect.stringContaining('--trust-proxy 1')]);
  });
});

test.each<[string, string[], RegExp]>([
  [logOf(40, (_, i) => direct(`10.0.0.${i % 2}`)), [], /from 2 private addresses.*--trust-proxy/],
  [logOf(3, (client) => `10.0.0.5 ${TAIL} rt=0.1 for=${client}`), [], /203.0.113.1.*--log-format/],
  [logOf(3, (client) => main(`${client}, 10.0.0.6`)), ['--trust-proxy', '1'], /--trust-proxy 2 instead/],
  [logOf(3, direct), ['--trust-proxy', '1'], /no effect: no line has a forwarded list/],
  [
    `192.0.2.1 ${TAIL} "192.0.2.2"`,
    ['--trust-proxy', '10.0.0.0/8'],
    /no effect: no request with a forwarded/,
  ],
  [main('192.0.2.1, junk, 10.0.0.6'), ['--trust-proxy', '2'], /entry that is no address/],
  [logOf(3, direct), ['--field', 'ip=http_x_forwarded_for'], /no effect: no line has a value/],
  [`${main('192.0.2.1')}\n${main('-')}`, ['--field', 'ip=http_x_forwarded_for'], /no value in 1 of 2/],
  [json({ plan: 'free' }), ['--field', 'attr:plan=plan'], /no effect: no rule needs attr:plan/],
  [logOf(3, direct), ['--log-format', '$msec|$remote_addr'], /--log-format had no effect/],
])('warning %#', async (log, flags, warning) => {
  expect((await replayed(log, ...flags)).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each<[string, (client: string, i: number) => string]>([
  ...Object.entries(SAMPLES).map(([name, sample]): [string, (client: string) => string] => [
    name,
    (client) => sample(client, '-'),
  ]),
  ['a virtual host that is an address', (client) => `192.0.2.80 ${client} ${TAIL}`],
  ['many private clients', (_, i) => direct(`10.0.0.${i}`)],
  ['a server that resolved the client itself', (client) => `${client} ${TAIL} "${client}, 10.0.0.6"`],
  ['an upstream server at the end', (client) => `${client} ${TAIL} 90 0.1 [shop] 10.1.0.9:80`],
])('no warning for %s', async (_, line) => {
  expect(await replayed(logOf(50, line))).toEqual({ clients: 50, warnings: [] });
});

test('--trust-proxy 0 says that there is no proxy', async () => {
  expect(await replayed(logOf(30, main), '--trust-proxy', '0')).toEqual({ clients: 1, warnings: [] });
});

test.each(['true', '-1', '101', '10.0.0.0/33', ''])('--trust-proxy %j is refused', async (value) => {
  expect(await run('', '--trust-proxy', value)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('CIDR'),
  });
});

describe('when no line is readable', () => {
  test.each([
    [`host.example ${TAIL}`, 'no client IP address where'],
    ['web-1 | 192.0.2.1 GET /', 'It has no time.'],
    ['hello', 'no client IP address and no time'],
    ['{"ip":"192.0.2.1"}', 'It has no time where'],
    ['{"ip":', 'not a whole JSON object'],
    ['192.0.2.1 at 10:00:00', 'has an address and a time, but'],
  ])('%s', async (line, cause) => {
    const { code, stderr } = await run(`\n${line}\nmore\n`);
    expect(code).toBe(1);
    for (const part of ['Line 2 is shown', cause, `\n  ${line}\n`]) expect(stderr).toContain(part);
  });

  const item = '{"ip":"192.0.2.1","time":"2025-01-29T00:00:13Z"}';
  test.each([
    ['on one line', `[${item},${item}]`],
    ['on one very long line', `[${`${item},`.repeat(20_000)}${item}]`],
    ['with an item a line', `[\n${item},\n${item}\n]`],
  ])('a JSON array %s is named', async (_, log) => {
    expect(await run(log)).toMatchObject({ code: 1, stderr: expect.stringMatching(/one JSON array.*jq -c/) });
  });

  test('the line is escaped and cut short', async () => {
    const { stderr } = await run(`\x1b[2J\u202e${'x'.repeat(5000)}`);
    expect(stderr).toMatch(/\n {2}\\u001b\[2J\\u202ex{200,240}…\n$/);
  });
});
