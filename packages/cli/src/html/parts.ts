import { formatDuration, formatPercent } from 'rate-limiter-report/format';
import type { Series } from '../replay/report';
import { type Content, html, type Markup } from './markup';

export function percent(part: number, whole = 1): string {
  return formatPercent(whole === 0 ? 0 : part / whole);
}

export function figure(label: string, value: Content, note: Content, tone?: string): Markup {
  return html`<div>
    <p class="muted ${tone && `dot ${tone}`}">${label}</p>
    <p class="figure">${value}</p>
    <p class="muted">${note}</p>
  </div>`;
}

/** A number, with a bar for its size beside the column's largest. */
export function measured(value: number, most: number, tone: string): Markup {
  return html`<span class="measured ${tone}"
    ><progress aria-hidden="true" value="${String(value)}" max="${String(most || 1)}"></progress
    ><span>${value}</span></span
  >`;
}

/** The first column names the row; the others hold numbers. */
export function dataTable(head: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const kind = (i: number): string => (i > 0 ? 'number' : '');
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${head.map((name, i) => html`<th class="${kind(i)}">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map((cell, i) => html`<td class="${kind(i)}">${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** browser/report.ts draws it from the data attributes. */
export function timeChart(series: Series, shadow = false): Markup {
  const [label, tone] = shadow ? ['Would be refused', 'shadow'] : ['Refused', 'refused'];
  const caption = `Requests in steps of ${formatDuration(series.stepMs)}, UTC`;
  return html`<div>
    <p class="row muted">
      <span class="wide">${caption}</span>
      <span class="dot admitted">Admitted</span>
      <span class="dot ${tone}">${label}</span>
    </p>
    <div class="chart">
      <canvas
        role="img"
        aria-label="${caption}"
        data-series="${JSON.stringify(series)}"
        data-label="${label}"
        data-tone="${tone}"
      ></canvas>
    </div>
  </div>`;
}
