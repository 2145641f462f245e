import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Registry } from 'prom-client';
import { createLimiter } from 'rate-limiter-kit';
import { prometheus } from 'rate-limiter-kit/prometheus';
import { ensureProgram } from '../../../scripts/programs';
import { READINGS, TIMINGS } from '../src/metrics/catalogue';

const promtoolPath = ensureProgram('promtool');

const alerts = join(__dirname, '../../../examples/alerts.yml');
const manual = readFileSync(join(__dirname, '../../../docs/metrics.md'), 'utf8');
const directory = mkdtempSync(join(tmpdir(), 'alerts-'));
afterAll(() => rmSync(directory, { recursive: true }));

function promtool(args: string[], input = '') {
  const { status, stdout, stderr } = spawnSync(promtoolPath, args, { input, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

async function scrape() {
  const registry = new Registry();
  const limiter = createLimiter({ name: 'a "b" \\ {é}', algorithm: 'leaky-bucket', limit: 1, window: '1m' });
  prometheus(limiter, { registry, name: 'site' });
  for (let i = 0; i < 3; i++) limiter.consumeSync('ann');
  await limiter.close();
  return registry.metrics();
}

test('promtool finds no fault in a scrape, whatever a rule is called', async () => {
  const text = await scrape();
  expect(text).toContain('rule="a \\"b\\" \\\\ {é}"');
  expect(promtool(['check', 'metrics'], text)).toEqual({ status: 0, output: '' });
});

test('the manual lists every metric under both names', async () => {
  const exported = [...(await scrape()).matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name);
  for (const name of [...exported, ...[...READINGS, ...TIMINGS].map(({ name }) => name)])
    expect(manual).toContain(`\`${name}\``);
});

test('the alert rules are valid, are listed in the manual, and use metrics that exist', async () => {
  const rules = readFileSync(alerts, 'utf8');
  expect(promtool(['check', 'rules', alerts])).toEqual({
    status: 0,
    output: expect.stringMatching(/3 rules/),
  });
  expect(manual.match(/RateLimiter\w+/g)).toEqual(rules.match(/RateLimiter\w+/g));
  const text = await scrape();
  for (const name of rules.match(/rate_limiter_\w+/g)!) expect(text).toContain(`\n${name}{`);
});

// One value a minute, in promtool's notation.
const requests = (outcome: string, values: string, degraded = false) => ({
  series: `rate_limiter_requests_total{job="api",limiter="site",outcome="${outcome}",degraded="${degraded}"}`,
  values,
});
const healthy = (values: string, instance = 'a') => ({
  series: `rate_limiter_store_healthy{job="api",limiter="site",instance="${instance}"}`,
  values,
});
const firing = (severity: string, summary: string) => [
  { exp_labels: { job: 'api', limiter: 'site', severity }, exp_annotations: { summary } },
];
const refusing = firing('warning', 'Limiter site refuses 10% of requests.');
const onFallback = firing('critical', 'Limiter site is answering without its store.');
const shedding = firing('critical', 'Limiter site sheds 10% of requests under overload.');
const admitted = requests('allowed', '0+900x30');

test.each<[name: string, series: object[], refusals: object[], fallbacks: object[], sheds?: object[]]>([
  ['a tenth refused', [admitted, requests('refused', '0+100x30'), healthy('1x30')], refusing, []],
  [
    'a tenth refused, among many unlimited requests',
    [admitted, requests('refused', '0+100x30'), requests('unlimited', '0+90000x30')],
    refusing,
    [],
  ],
  ['a hundredth refused', [admitted, requests('refused', '0+9x30')], [], []],
  ['a burst of refusals', [admitted, requests('refused', '0x17 5000x12')], [], []],
  ['half of very few refused', [requests('allowed', '0+1x30'), requests('refused', '0+1x30')], [], []],
  ['denied addresses', [admitted, requests('refused', '0x30'), requests('denied', '0+900x30')], [], []],
  ['one idle process without its store', [healthy('1x30'), healthy('1x9 0x20', 'b')], [], onFallback],
  ['a store that comes and goes', [healthy('1x30'), requests('allowed', '0+5x30', true)], [], onFallback],
  ['a short outage', [healthy('1x17 0 1x11'), requests('allowed', '0x17 50x12', true)], [], []],
  ['a tenth shed', [requests('unlimited', '0+900x30'), requests('shed', '0+100x30')], [], [], shedding],
  ['a thousandth shed', [requests('allowed', '0+90000x30'), requests('shed', '0+90x30')], [], []],
  ['a burst of shedding', [admitted, requests('shed', '0x17 5000x12')], [], []],
  ['half of very few shed', [requests('allowed', '0+1x30'), requests('shed', '0+1x30')], [], []],
])('alerts on %s', (...[, series, refusals, fallbacks, sheds = []]) => {
  const expectations = [
    { eval_time: '20m', alertname: 'RateLimiterRefusingTooMuch', exp_alerts: refusals },
    { eval_time: '20m', alertname: 'RateLimiterOnFallback', exp_alerts: fallbacks },
    { eval_time: '20m', alertname: 'RateLimiterShedding', exp_alerts: sheds },
  ];
  const tests = [{ interval: '1m', input_series: series, alert_rule_test: expectations }];
  const file = join(directory, 'test.yml');
  writeFileSync(file, JSON.stringify({ rule_files: [alerts], tests }));
  expect(promtool(['test', 'rules', file])).toEqual({ status: 0, output: expect.stringMatching(/SUCCESS/) });
});
