import { formatCount, timeLeft } from 'rate-limiter-report/format';
import type { AlgorithmReport, RuleReport, TopClients } from '../replay/report';
import { countText, sizeText } from '../replay/wording';
import { html, type Markup } from './markup';
import { dataTable, figure, measured, percent, timeChart } from './parts';
import { refusedList } from './refused';

function topClients(
  title: string,
  column: string,
  { clients, approximate }: TopClients,
  tone: string,
): Markup {
  const rows = clients.map(({ key, count }) => [
    html`<span class="key">${key}</span>`,
    measured(count, clients[0]!.count, tone),
  ]);
  return html`<div>
    <h3>${title}</h3>
    ${rows.length > 0 ? dataTable(['Client', column], rows) : html`<p class="muted">None.</p>`}
    ${approximate && html`<p class="muted">There were too many clients to follow, so these counts may be low.</p>`}
  </div>`;
}

function comparison(rule: RuleReport, algorithms: readonly AlgorithmReport[]): Markup {
  const highest = Math.max(...algorithms.map(({ peak }) => peak));
  const rows = algorithms.map(({ algorithm, admitted, peak, differingShare, estimatedBytes }) => [
    html`<span class="name">${algorithm}</span>
      ${algorithm === rule.algorithm && html`<span class="badge admitted">${admitted === rule.admitted ? 'this rule' : 'this rule, alone'}</span>`}`,
    admitted,
    measured(peak, highest, 'admitted'),
    percent(differingShare),
    sizeText(estimatedBytes),
  ]);
  return html`<div class="comparison">
    <h3>Every algorithm on the same traffic</h3>
    <p class="muted">
      Peak is the most that one client had admitted within any one window. Differs is the share of decisions
      unlike those of the exact sliding-log. Memory is an estimate.
    </p>
    ${dataTable(['Algorithm', 'Admitted', 'Peak', 'Differs', 'Memory'], rows)}
    ${rule.comparisonNotes?.map((note) => html`<p class="note">${note}</p>`)}
  </div>`;
}

export function ruleSection(rule: RuleReport): Markup {
  const { shadow, requests, admitted, refused, refusedByOthers, delayed, soft, clients, clientsAffected } =
    rule;
  const [refusal, tone] = shadow ? ['Would be refused', 'shadow'] : ['Refused', 'refused'];
  const share = (part: number): string => `${percent(part, requests)} of ${formatCount(requests)}`;
  const figures = [
    figure('Admitted', admitted, share(admitted), 'admitted'),
    figure(refusal, refused, share(refused), tone),
    refusedByOthers > 0 && figure('Refused by other rules', refusedByOthers, share(refusedByOthers)),
    delayed > 0 &&
      figure(
        shadow ? 'Would be delayed' : 'Delayed',
        delayed,
        `for up to ${timeLeft(rule.longestDelayMs)}`,
        'delayed',
      ),
    soft > 0 && figure('On the overdraft', soft, share(soft)),
    figure(
      'Clients affected',
      countText(clientsAffected),
      `${percent(clientsAffected.count, clients.count)} of ${countText(clients)}`,
    ),
  ];
  const details = html`<div class="grid figures">${figures}</div>
    ${timeChart(rule.series, shadow)} ${rule.comparison && comparison(rule, rule.comparison)}
    ${refusedList(shadow ? 'Clients that would be refused' : 'Refused clients', refusal, rule.refusedClients, tone)}
    ${topClients('Heaviest clients', 'Requests', rule.topRequested, 'admitted')}`;
  return html`<section class="card stack rule">
    <header>
      <div class="row">
        <h2>${rule.name}</h2>
        <span class="badge">${rule.algorithm}</span>
        ${shadow && html`<span class="badge shadow">shadow</span>`}
      </div>
      <p class="muted">${rule.summary}</p>
    </header>
    ${requests > 0 ? details : html`<p>This rule applied to no request in the log.</p>`}
  </section>`;
}
