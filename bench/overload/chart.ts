import { OURS } from '../contenders/app';
import { type Protection, PROTECTIONS, TOOBUSY, UNPROTECTED } from '../contenders/overload';

export interface Point {
  /** A multiple of the capacity. */
  load: number;
  /** One figure for each of `PROTECTIONS`. */
  goodPerSecond: number[];
}

const [WIDTH, HEIGHT] = [720, 420];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 692, 104, 360];
const GRID_STEP = 50;
const LEGEND_STEP = 150;
const [INK, MUTED, GRID] = ['#1f2328', '#59636e', '#d8dee4'];

/** The first two lines nearly coincide, so the dashes of the second let the first show through. */
const LINES: Record<Protection, { label: string; colour: string; dashes: string }> = {
  [UNPROTECTED]: { label: 'No protection', colour: '#d55e00', dashes: 'none' },
  [TOOBUSY]: { label: TOOBUSY, colour: '#3d444d', dashes: '3 6' },
  [OURS]: { label: `${OURS} with overload: true`, colour: '#0072b2', dashes: 'none' },
};

function text(x: number, y: number, words: string, attributes = ''): string {
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${words}</text>`;
}

/** It has its own background, because an image cannot learn whether the page around it is light or dark. */
export function drawChart(points: Point[], capacity: number, note: string): string {
  const mostLoad = Math.max(...points.map(({ load }) => load));
  const x = (load: number): number => Math.round(LEFT + ((RIGHT - LEFT) * load) / mostLoad);
  const y = (good: number): number => Math.round(BOTTOM - ((BOTTOM - TOP) * good) / (1.1 * capacity));

  const axes: string[] = [];
  for (let good = 0; good <= 1.1 * capacity; good += GRID_STEP) {
    axes.push(`<path d="M${LEFT} ${y(good)}H${RIGHT}" stroke="${GRID}"/>`);
    axes.push(text(LEFT - 8, y(good) + 4, `${good}`, 'text-anchor="end"'));
  }
  for (let load = 0; load <= mostLoad; load += 0.5)
    axes.push(text(x(load), BOTTOM + 20, `${load}×`, 'text-anchor="middle"'));

  const lines = PROTECTIONS.flatMap((protection, index) => {
    const { label, colour, dashes } = LINES[protection];
    const stroke = `fill="none" stroke="${colour}" stroke-width="2.5" stroke-dasharray="${dashes}"`;
    const corners = points.map(({ load, goodPerSecond }) => [x(load), y(goodPerSecond[index]!)]);
    const legendX = LEFT + index * LEGEND_STEP;
    return [
      `<polyline points="${corners.join(' ')}" ${stroke}/>`,
      ...corners.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
      `<path d="M${legendX} 80h30" ${stroke}/>`,
      text(legendX + 38, 84, label, `fill="${INK}"`),
    ];
  });

  const title = 'Good answers a second against offered load';
  const loadLabel = `Offered load, as a multiple of the measured capacity (${Math.round(capacity)} requests a second)`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${MUTED}">`,
    `<title>${title}</title>`,
    `<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${HEIGHT - 1}" rx="8" fill="#fff" stroke="${GRID}"/>`,
    text(24, 32, title, `font-size="17" font-weight="600" fill="${INK}"`),
    text(24, 53, note, 'font-size="12"'),
    ...axes,
    text((LEFT + RIGHT) / 2, BOTTOM + 44, loadLabel, 'text-anchor="middle"'),
    ...lines,
    '</svg>\n',
  ].join('\n');
}
