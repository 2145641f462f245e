// What the page shows, in words and numbers. The browser imports this file too.

export type Tone = 'admitted' | 'refused' | 'delayed' | 'shadow';

export interface FigureView {
  label: string;
  value: string | number;
  note: string;
  tone?: Tone | undefined;
}

export interface ChartView {
  startMs: number;
  stepMs: number;
  admitted: readonly number[];
  refused: readonly number[];
  shadow: boolean;
}

export interface ClientsView {
  title: string;
  column: string;
  tone: Tone;
  note: string;
  /** Only refused clients have times. */
  clients: readonly { key: string; count: number; firstMs?: number; lastMs?: number }[];
}

export interface ComparisonView {
  rows: {
    algorithm: string;
    mark: string;
    admitted: number;
    peak: number;
    differs: string;
    memory: string;
  }[];
  notes: readonly string[];
}

export interface SectionView {
  figures: FigureView[];
  chart?: ChartView | undefined;
  comparison?: ComparisonView | undefined;
  refused?: ClientsView | undefined;
  heaviest?: ClientsView | undefined;
}

export interface RuleView {
  name: string;
  algorithm: string;
  shadow: boolean;
  summary: string;
  /** Absent if the rule applied to no request. */
  details: SectionView | undefined;
}

export interface View {
  subtitle: string;
  totals: SectionView;
  cautions: string[];
  rules: RuleView[];
}
