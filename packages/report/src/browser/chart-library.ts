// The parts of Chart.js in use. scripts/embed.cjs builds this file apart, so that the package holds it once for all pages.
export { BarController, BarElement, CategoryScale, Chart, LinearScale, Tooltip } from 'chart.js';
