// What a replay found. `--json` prints it as it stands, so these names are kept for good.
// Keys, file names and rule names are other people's text: whoever shows them must escape them.

/** A number of different clients: exact up to a bound, estimated past it. */
export interface Count {
  readonly count: number;
  readonly approximate: boolean;
}

export interface TopClient {
  /** As the limiter stores it, so a header's value is hashed. */
  readonly key: string;
  readonly count: number;
}

export interface TopClients {
  /** At most ten, the highest first. */
  readonly clients: readonly TopClient[];
  /** The counts may be too low: there were too many clients to follow them all. */
  readonly approximate: boolean;
}

export interface RefusedClient extends TopClient {
  /** The times of its first and last refusal, in epoch milliseconds. */
  readonly firstMs: number;
  readonly lastMs: number;
}

export interface RefusedClients {
  /** At most 1,000, the most refused first. */
  readonly clients: readonly RefusedClient[];
  /** All that were refused, listed or not. If it is approximate, counts may be too low and first times too late. */
  readonly total: Count;
}

/** Point `i` counts the requests of the `stepMs` from `startMs + i * stepMs`. At most 240 points, the same in every series. */
export interface Series {
  readonly startMs: number;
  readonly stepMs: number;
  readonly admitted: readonly number[];
  readonly refused: readonly number[];
}

/** One algorithm in a rule's place, alone on the requests that the rule applies to. */
export interface AlgorithmReport {
  readonly algorithm: string;
  readonly admitted: number;
  /** The most requests that one client had admitted within any span of one window. */
  readonly peak: number;
  /** No client had more than its limit admitted within any span of one window. */
  readonly heldLimit: boolean;
  /** The share of decisions, from 0 to 1, that differ from those of `sliding-log`. */
  readonly differingShare: number;
  /** An estimate of the memory store's state at its largest, from the counters and entries held. */
  readonly estimatedBytes: number;
}

export interface RuleReport {
  readonly name: string;
  readonly algorithm: string;
  /** The rule in one sentence, as `check` gives it. */
  readonly summary: string;
  /** A shadow rule refuses and delays nobody: its figures say what it would have done. */
  readonly shadow: boolean;
  /** The requests that the rule applied to: `admitted + refused + refusedByOthers`. */
  readonly requests: number;
  readonly admitted: number;
  readonly refused: number;
  /** This rule had room, but another refused. */
  readonly refusedByOthers: number;
  /** Of the admitted: held in a queue. */
  readonly delayed: number;
  readonly longestDelayMs: number;
  /** Of the admitted: taken by the overdraft. */
  readonly soft: number;
  readonly clients: Count;
  /** Clients that were refused or delayed at least once. */
  readonly clientsAffected: Count;
  readonly topRequested: TopClients;
  readonly topRefused: TopClients;
  readonly refusedClients: RefusedClients;
  readonly series: Series;
  /** With `--compare`, for a rule whose window is a duration. */
  readonly comparison?: readonly AlgorithmReport[];
  /** With `comparison`: full sentences on which algorithms held the limit, and why the rule's own row differs. */
  readonly comparisonNotes?: readonly string[];
}

/** Something that a rule needs and the log does not say. */
export interface Gap {
  readonly rule: string;
  /** Such as `header:x-api-key`, `attr:plan`, `status` or `duration`. */
  readonly needs: string;
  /** True if the rule was left out, and is not in `rules`. False if it ran, and only some lines lack this. */
  readonly skipped: boolean;
  /** A full sentence or two that name the rule and say what to do. */
  readonly message: string;
}

export interface FileReport {
  /** `-` is standard input. */
  readonly name: string;
  readonly requests: number;
  readonly unreadable: number;
  /** Counted from 1. */
  readonly firstUnreadableLine: number | null;
}

export interface Report {
  /** `admitted + refused`. */
  readonly requests: number;
  readonly admitted: number;
  readonly refused: number;
  readonly delayed: number;
  /** Of the refused: on the `deny` list. */
  readonly denied: number;
  /** The addresses behind `denied`. */
  readonly deniedClients: RefusedClients;
  /** Of the admitted: on the `exempt` list. */
  readonly exempt: number;
  /** Lines that are not blank and have no address or no time, in all files. */
  readonly unreadable: number;
  /** Lines that are no client's request, such as a Worker's subrequests. A warning says what they are. */
  readonly leftOut: number;
  /** Always 0: every line is put in order. */
  readonly late: number;
  /** The times of the first and last request, in epoch milliseconds. */
  readonly fromMs: number;
  readonly toMs: number;
  readonly files: readonly FileReport[];
  readonly series: Series;
  readonly rules: readonly RuleReport[];
  readonly gaps: readonly Gap[];
  /** Full sentences on whatever else makes the figures less than exact. */
  readonly warnings: readonly string[];
}
