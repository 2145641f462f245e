export interface Failure {
  /** `unproven`: the record holds too little for a pass to mean anything. */
  kind:
    | 'crashed'
    | 'unanswered'
    | 'bad-status'
    | 'slow-answer'
    | 'usage-lost'
    | 'overcharged'
    | 'locked-out'
    | 'over-admitted'
    | 'under-admitted'
    | 'false-outage'
    | 'flapping'
    | 'no-recovery'
    | 'leaked-slot'
    | 'no-wait'
    | 'shed-charged'
    | 'left-over'
    | 'fleet-mismatch'
    | 'no-expiry'
    | 'heap-growth'
    | 'unproven';
  detail: string;
}

export type Fail = (kind: Failure['kind'], detail: string) => void;
