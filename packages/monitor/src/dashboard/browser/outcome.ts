import type { Report } from '../clients/types';
import { byId } from './elements';

const outcomes: Outcome[] = [];
const changeListeners: (() => void)[] = [];

/** Called after every action, so that each part of the page can show its effect. */
export function onChange(listener: () => void): void {
  changeListeners.push(listener);
}

/** For a poll that began at `askedMs` and found the store healthy. */
export function noteHealthyStore(askedMs: number): void {
  for (const outcome of outcomes) outcome.noteHealthyStore(askedMs);
}

/** The line that tells how an action is going, and then what it did. */
export class Outcome {
  private readonly line: HTMLElement;
  private busy = false;
  /** Whether the operator has gone on to another client while an action was under way. */
  private movedOn = false;
  private outage: { afterRecovery: string; atMs: number } | undefined;

  constructor(id: string) {
    this.line = byId(id);
    outcomes.push(this);
  }

  show({ text, tone, afterRecovery }: Report): void {
    this.write(text, tone);
    if (afterRecovery !== undefined) this.outage = { afterRecovery, atMs: performance.now() };
  }

  clear(): void {
    if (this.busy) this.movedOn = true;
    else this.write('', '');
  }

  /** Runs one action at a time. The button is not disabled, because that would take the focus from it. */
  async run(button: HTMLElement, progress: string, action: () => Promise<Report>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.movedOn = false;
    button.ariaDisabled = 'true';
    this.write(progress, 'busy');
    const report = await action().catch((error: Error): Report => ({ tone: 'refused', text: error.message }));
    this.show(
      this.movedOn && report.text ? { ...report, text: `For the earlier client: ${report.text}` } : report,
    );
    this.busy = false;
    button.ariaDisabled = null;
    for (const listener of changeListeners) listener();
  }

  noteHealthyStore(askedMs: number): void {
    if (this.outage !== undefined && askedMs > this.outage.atMs)
      this.write(this.outage.afterRecovery, 'delayed');
  }

  private write(text: string, tone: string): void {
    this.outage = undefined;
    Object.assign(this.line, { textContent: text, className: `notice ${tone}`, hidden: text === '' });
  }
}
