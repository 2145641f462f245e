/** The highest comes first. */
export const PRIORITIES = ['high', 'normal', 'low'] as const;

export type Priority = (typeof PRIORITIES)[number];

/** Whose request it is, and how much it matters. */
export interface Claim {
  readonly key: string;
  readonly priority: Priority;
}
