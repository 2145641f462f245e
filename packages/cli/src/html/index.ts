import { inlineSource } from 'rate-limiter-report';
import { counted, formatCount, formatTime } from 'rate-limiter-report/format';
import type { FileReport, Report } from '../replay/report';
import script from './browser/entry.browser';
import style from './browser/report.css';
import { html, Markup } from './markup';
import { figure, percent, timeChart } from './parts';
import { refusedList } from './refused';
import { ruleSection } from './rule';

function nameOf({ name }: FileReport): string {
  return name === '-' ? 'standard input' : name;
}

function cautions({ gaps, warnings }: Report): Markup | false {
  const sentences = [...gaps.map(({ message }) => message), ...warnings];
  return (
    sentences.length > 0 &&
    html`<section class="card cautions">
      <h2 class="dot delayed">What limits these figures</h2>
      <ul>
        ${sentences.map((sentence) => html`<li>${sentence}</li>`)}
      </ul>
    </section>`
  );
}

function totals(report: Report): Markup {
  const { requests, admitted, refused, delayed, denied, exempt, series, rules } = report;
  const note = (part: number, listed = 0, list = ''): string =>
    percent(part, requests) + (listed > 0 ? `, with ${formatCount(listed)} ${list}` : '');
  // A lone rule that sees every request has the same chart.
  const repeated = rules.length === 1 && !rules[0]!.shadow && rules[0]!.requests === requests;
  return html`<section class="card stack totals">
    <div class="grid figures">
      ${figure('Requests', requests, `through ${counted(rules.length, 'rule')}`)}
      ${figure('Admitted', admitted, note(admitted, exempt, 'exempt'), 'admitted')}
      ${figure('Refused', refused, note(refused, denied, 'denied'), 'refused')}
      ${figure('Delayed', delayed, note(delayed), 'delayed')}
    </div>
    ${!repeated && timeChart(series)}
    ${refusedList('Denied clients', 'Refused', report.deniedClients, 'refused')}
  </section>`;
}

/** One page that loads nothing. Its policy lets only its own style and script run. */
export function htmlReport(report: Report): string {
  const policy = `default-src 'none'; base-uri 'none'; style-src ${inlineSource(style)}; script-src ${inlineSource(script)}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Rate limit replay</title>
        ${new Markup(`<style>${style}</style>`)}
      </head>
      <body class="stack">
        <header>
          <h1>Rate limit replay</h1>
          <p class="muted">
            ${formatTime(report.fromMs)} to ${formatTime(report.toMs)} UTC, from
            ${report.files.map(nameOf).join(', ')}
          </p>
        </header>
        <main class="stack">${totals(report)} ${cautions(report)} ${report.rules.map(ruleSection)}</main>
        ${new Markup(`<script>${script}</script>`)}
      </body>
    </html>`.source;
}
