import { barChart, type BarChart } from 'rate-limiter-report/charts';
import { formatCount } from 'rate-limiter-report/format';
import type { Outcome, Overview, RuleSummary, Series, Traffic } from '../protocol';
import { byId, clockTime, element, muted, ruleName } from './elements';
import { fill } from './fill';

const LABELS: Record<Outcome, string> = {
  admitted: 'Admitted',
  delayed: 'Delayed',
  refused: 'Refused',
  shadow: 'Would refuse',
};

interface Card {
  readonly root: HTMLElement;
  readonly head: HTMLElement;
  readonly plot: HTMLElement;
  readonly chart: BarChart;
}

const cards = new Map<string, Card>();

function cardFor(name: string): Card {
  const known = cards.get(name);
  if (known !== undefined) return known;
  const canvas = element('canvas', '');
  canvas.role = 'img';
  canvas.ariaLabel = `Decisions of ${name} over time`;
  const head = element('div', '');
  const plot = element('div', 'chart', canvas);
  const root = element('article', 'card', head, plot);
  byId('charts').append(root);
  const card = { root, head, plot, chart: barChart(canvas) };
  cards.set(name, card);
  return card;
}

function draw(name: string, rule: RuleSummary | undefined, counted: Series, traffic: Traffic): void {
  const { startMs, stepMs, steps } = traffic;
  const usual: Outcome[] = ['admitted', rule?.shadow ? 'shadow' : 'refused'];
  const series = (Object.keys(LABELS) as Outcome[])
    .filter((outcome) => usual.includes(outcome) || outcome in counted)
    .map((tone) => ({ tone, label: LABELS[tone], values: counted[tone] ?? [] }));
  const legend = series.map(({ tone, label, values }) => {
    const total = values.reduce((sum, value) => sum + value, 0);
    return element('span', `dot ${tone}`, `${label} `, element('b', '', formatCount(total)));
  });
  const { head, plot, chart } = cardFor(name);
  const title = element('h2', '', ruleName(name, rule?.shadow ?? false));
  fill(
    head,
    element('div', 'row', title, muted(rule?.limit ?? 'a fallback or former rule')),
    element('p', 'legend muted', ...legend),
  );
  plot.classList.toggle('idle', Object.keys(counted).length === 0);
  chart.draw(
    Array.from({ length: steps }, (_, i) => clockTime(startMs + i * stepMs, stepMs < 60_000)),
    series,
  );
}

export function showCharts({ rules, traffic }: Overview): void {
  const counted = new Map(traffic.rules.map(({ name, series }) => [name, series]));
  const inForce = new Map(rules.map((rule) => [rule.name, rule]));
  const names = new Set([...inForce.keys(), ...counted.keys()]);
  byId('charts').hidden = names.size === 0;
  for (const [name, { root, chart }] of cards) {
    if (names.has(name)) continue;
    chart.destroy();
    root.remove();
    cards.delete(name);
  }
  for (const name of names) draw(name, inForce.get(name), counted.get(name) ?? {}, traffic);
}
