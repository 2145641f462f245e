import { formatTime } from 'rate-limiter-report/format';
import type { RefusedClients } from '../replay/report';
import { listedText } from '../replay/wording';
import { html, type Markup } from './markup';
import { dataTable, measured } from './parts';

const MOST_ROWS_UNFOLDED = 30;

/** The date and the time of day are apart, so that a narrow screen can stack them. */
function moment(timeMs: number): Markup {
  const [date, clock] = formatTime(timeMs).split(' ');
  return html`<time>${date} <span>${clock}</span></time>`;
}

export function refusedList(
  title: string,
  column: string,
  refused: RefusedClients,
  tone: string,
): Markup | false {
  const rows = refused.clients.map(({ key, count, firstMs, lastMs }) => [
    html`<span class="key">${key}</span>`,
    measured(count, refused.clients[0]!.count, tone),
    moment(firstMs),
    moment(lastMs),
  ]);
  return (
    refused.total.count > 0 &&
    html`<div class="refusals ${rows.length > MOST_ROWS_UNFOLDED && 'long'}">
      <h3>${title}</h3>
      <p class="muted">${listedText(refused)}</p>
      ${dataTable(['Client', column, 'First (UTC)', 'Last (UTC)'], rows)}
    </div>`
  );
}
