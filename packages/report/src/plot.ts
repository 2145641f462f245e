// What a chart shows, as plain data.

/** A colour of theme.css. */
export type Tone = 'admitted' | 'refused' | 'delayed' | 'shadow' | 'outage' | 'denied';

export interface Plot {
  /** One for each bar. */
  readonly labels: readonly string[];
  /** They are stacked in order. */
  readonly series: readonly { label: string; tone: Tone; values: readonly number[] }[];
  /** Each shades the bars from `first` to `last`. */
  readonly spans?: readonly { tone: Tone; first: number; last: number }[];
  /** Each draws a line through its bar, under a short label. */
  readonly marks?: readonly { bar: number; label: string }[];
}
