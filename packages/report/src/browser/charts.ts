import { BarController, BarElement, CategoryScale, Chart, LinearScale, Tooltip } from 'chart.js';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

/** A colour of theme.css. */
export type Tone = 'admitted' | 'refused' | 'delayed' | 'shadow' | 'good' | 'muted';

export interface Series {
  readonly label: string;
  readonly tone: Tone;
  readonly values: readonly number[];
}

export interface BarChart {
  /** Replaces what is drawn: one bar for each label, with the series stacked in order. */
  draw(labels: readonly string[], series: readonly Series[]): void;
  destroy(): void;
}

// Read at each drawing, so that a change between light and dark needs only a redraw.
const colour = (name: string) => (): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  for (const chart of Object.values(Chart.instances)) chart.update();
});

/** Stacked bars of counts. The canvas stands alone in a `.chart` element; a legend is the page's own (`.dot`). */
export function barChart(canvas: HTMLCanvasElement): BarChart {
  const ticks = { color: colour('muted'), font: { size: 11 } };
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const chart = new Chart<'bar', number[], string>(canvas, {
    type: 'bar',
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
    draw(labels, series): void {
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
