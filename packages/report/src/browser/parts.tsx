// The parts that the dashboard and the replay report share. Nothing in either page is made from markup.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatCount } from '../format';
import type { Plot, Tone } from '../plot';
import { type BarChart, barChart } from './charts';

export type { Plot, Tone };

const LONGEST_TEXT_SHOWN = 2000;
/** Control, bidi and other characters that would be unseen, or would reorder their neighbours. */
const INVISIBLE = /([\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

/** Text that a user may have chosen, with unseen characters as escapes. */
export function Text({ text, kind = 'name' }: { text: string; kind?: 'name' | 'key' | 'label' }): VNode {
  const shown =
    text.length > LONGEST_TEXT_SHOWN ? `${text.slice(0, LONGEST_TEXT_SHOWN)}…` : text || '(empty)';
  const parts = shown
    .split(INVISIBLE)
    .map((part, i) =>
      i % 2 === 0 ? part : <span class="escape">{`\\u{${part.codePointAt(0)!.toString(16)}}`}</span>,
    );
  return <bdi class={kind}>{parts}</bdi>;
}

/** A line of small print. */
export function Note({ text }: { text: string | false | undefined }): VNode | null {
  return text ? (
    <p class="muted">
      <Text text={text} />
    </p>
  ) : null;
}

export function Badge({ tone = '', children }: { tone?: string; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A bar that is `share` full. */
export function Meter({ share, tone }: { share: number; tone: string }): VNode {
  return <progress class={tone} aria-hidden="true" value={share || 0} />;
}

export interface FigureProps {
  label: string;
  value: string | number;
  note: string;
  tone?: string | undefined;
}

/** A headline number. */
export function Figure({ label, value, note, tone }: FigureProps): VNode {
  return (
    <div>
      <p class={tone ? `muted dot ${tone}` : 'muted'}>{label}</p>
      <p class="figure">{typeof value === 'number' ? formatCount(value) : value}</p>
      <p class="muted">{note}</p>
    </div>
  );
}

interface TableProps {
  /** One that starts with `#` is that of a column of numbers. */
  headings: readonly string[];
  rows: readonly { id: unknown; cells: readonly ComponentChildren[]; kind?: string }[];
  /** Whether each row becomes a block at phone width. */
  stacks?: boolean;
}

export function Table({ headings, rows, stacks }: TableProps): VNode {
  const root = useRef<HTMLDivElement>(null);
  const focused = root.current?.contains(document.activeElement) && (document.activeElement as HTMLElement);
  // A row that moves loses the focus. If it has left the list, the next Tab should go on from here.
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body)
      (focused.isConnected ? focused : root.current!).focus({ preventScroll: true });
  });
  const kindOf = (column: number): string | undefined =>
    headings[column]!.startsWith('#') ? 'number' : undefined;
  return (
    <div class={stacks ? 'stacks' : 'scroll'} ref={root} tabIndex={stacks || focused ? -1 : undefined}>
      <table>
        <thead>
          <tr>
            {headings.map((text, i) => (
              <th class={kindOf(i)}>{text.replace('#', '')}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, cells, kind }) => (
            <tr key={JSON.stringify(id)} class={kind}>
              {cells.map((cell, i) => (
                <td class={kindOf(i)} data-heading={headings[i]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Stacked bars over time, under a legend with each series' total. */
export function Chart({ title, plot }: { title: string; plot: Plot }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<BarChart>();
  useLayoutEffect(() => {
    chart.current = barChart(canvas.current!);
    return (): void => chart.current!.destroy();
  }, []);
  useLayoutEffect(() => chart.current!.draw(plot), [plot]);
  const totals = plot.series.map(({ values }) => values.reduce((sum, value) => sum + value, 0));
  return (
    <div>
      <p class="legend muted">
        {plot.series.map(({ label, tone }, i) => (
          <span class={`dot ${tone}`}>
            {label} <b>{formatCount(totals[i]!)}</b>
          </span>
        ))}
      </p>
      <div class={totals.some(Boolean) ? 'chart' : 'chart idle'}>
        <canvas ref={canvas} role="img" aria-label={title} />
      </div>
    </div>
  );
}
