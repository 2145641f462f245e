import { BarController, BarElement, CategoryScale, Chart, LinearScale, Tooltip } from 'chart.js';
import type { Plot } from '../plot';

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

/** Stacked bars of counts. The canvas stands alone in a `.chart` element. */
export function barChart(canvas: HTMLCanvasElement): BarChart {
  const ticks = { color: colour('muted'), font: { size: 11 } };
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  let spans: Plot['spans'];
  const chart = new Chart<'bar', number[], string>(canvas, {
    type: 'bar',
    plugins: [{ id: 'spans', beforeDatasetsDraw: (each): void => shade(each as Chart, spans) }],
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
    draw({ labels, series, spans: shaded }): void {
      spans = shaded;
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
