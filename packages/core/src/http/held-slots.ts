import type { RequestContext } from '../keys/request-context';
import type { Admission } from '../overload/admission';
import type { Verdict } from '../overload/guard';
import type { AppliedRules } from './applied-rules';

/** A request's slots under `overload`, from every mount. It uses none of them while a rule makes it wait. */
export class HeldSlots {
  private constructor(private readonly admissions: readonly Admission[]) {}

  static of(
    context: RequestContext,
    earlier: AppliedRules | undefined,
    request: object,
  ): HeldSlots | undefined {
    if (context.admission === undefined && earlier === undefined) return undefined;
    const contexts = [...(earlier?.mountsOn(request) ?? []).map((mount) => mount.context), context];
    const admissions = contexts.flatMap(({ admission }) => admission ?? []);
    return admissions.length > 0 ? new HeldSlots(admissions) : undefined;
  }

  get arePaused(): boolean {
    return this.admissions.some(({ isPaused }) => isPaused);
  }

  pause(): void {
    for (const admission of this.admissions) admission.pause();
  }

  /** Gives nothing once the request has all of its slots again, and otherwise the reason why it has not. */
  async resume(): Promise<Exclude<Verdict, Admission | 'not covered'> | undefined> {
    for (const admission of this.admissions) {
      if (!admission.isPaused) continue;
      const verdict = await admission.guard.readmit(admission);
      if (verdict === 'left' || (verdict !== 'not covered' && 'priority' in verdict)) return verdict;
    }
    return undefined;
  }
}
