import type { Plot } from '../plot';
import { BarController, BarElement, CategoryScale, Chart, LinearScale, Tooltip } from './chart-library';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

export interface BarChart {
  /** Replaces what is drawn. */
  draw(plot: Plot): void;
  destroy(): void;
}

// Read at each drawing, so that a change between light and dark needs only a redraw.
const colour = (name: string) => (): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  for (const chart of Object.values(Chart.instances)) chart.update();
});

function shade(
  { ctx, chartArea: { left, top, width, height }, data }: Chart,
  spans: Plot['spans'] = [],
): void {
  const barWidth = width / data.labels!.length;
  ctx.save();
  for (const { tone, first, last } of spans) {
    const [x, spanWidth] = [left + first * barWidth, (last - first + 1) * barWidth];
    ctx.fillStyle = colour(tone)();
    ctx.globalAlpha = 0.16;
    ctx.fillRect(x, top, spanWidth, height);
    ctx.globalAlpha = 1;
    ctx.fillRect(x, top - 3, spanWidth, 3);
  }
  ctx.restore();
}

function mark(
  { ctx, chartArea: { left, right, top, bottom, width }, data }: Chart,
  marks: Plot['marks'] = [],
): void {
  ctx.save();
  ctx.fillStyle = colour('text')();
  ctx.font = `11px ${Chart.defaults.font.family}`;
  // The latest comes first, so that its label is the one that stays where two would overlap.
  let freeUntil = right;
  for (const { bar, label } of [...marks].reverse()) {
    const x = Math.round(left + ((bar + 0.5) * width) / data.labels!.length);
    for (let y = top; y < bottom; y += 6) ctx.fillRect(x, y, 1, 3);
    const labelWidth = ctx.measureText(label).width;
    const start = Math.min(x - labelWidth / 2, right - labelWidth);
    if (start + labelWidth > freeUntil) continue;
    ctx.fillText(label, start, top - 5);
    freeUntil = start - 6;
  }
  ctx.restore();
}

/** Stacked bars of counts. The canvas stands alone in a `.chart` element. */
export function barChart(canvas: HTMLCanvasElement): BarChart {
  const ticks = { color: colour('muted'), font: { size: 11 } };
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  let drawn: Plot | undefined;
  const chart = new Chart<'bar', number[], string>(canvas, {
    type: 'bar',
    plugins: [
      { id: 'spans', beforeDatasetsDraw: (each): void => shade(each as Chart, drawn?.spans) },
      { id: 'marks', afterDatasetsDraw: (each): void => mark(each as Chart, drawn?.marks) },
    ],
    data: { labels: [], datasets: [] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      datasets: { bar: { categoryPercentage: 1, barPercentage: 0.78, maxBarThickness: 48, borderRadius: 2 } },
      plugins: { tooltip: { padding: 10, boxPadding: 4, usePointStyle: true } },
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          border: { color: 'transparent' },
          ticks: { ...ticks, maxRotation: 0, maxTicksLimit: 6, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          suggestedMax: 4,
          grid: { color: colour('line'), drawTicks: false },
          border: { display: false },
          ticks: { ...ticks, padding: 8, precision: 0, maxTicksLimit: 5, format: { notation: 'compact' } },
        },
      },
    },
  });
  return {
    draw(plot): void {
      const { labels, series, marks } = (drawn = plot);
      chart.options.layout = { padding: { top: marks?.length ? 10 : 0 } };
      chart.data.labels = [...labels];
      // Datasets are changed in place, or an open tooltip would close.
      chart.data.datasets = series.map(({ label, tone, values }, index) =>
        Object.assign(chart.data.datasets[index] ?? {}, {
          label,
          data: [...values],
          backgroundColor: colour(tone),
          hoverBackgroundColor: colour(tone),
        }),
      );
      chart.update();
    },
    destroy: (): void => chart.destroy(),
  };
}
