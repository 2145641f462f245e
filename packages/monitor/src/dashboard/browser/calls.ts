// All of the page's traffic with the server goes through these two hooks.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Answers, Call, Change, Client, Overview, Report } from '../protocol';
import { ask } from './server';

export interface Page {
  readonly overview: Overview;
  /** Grows with each action, so that every part shows its effect at once. */
  readonly revision: number;
  readonly changed: () => void;
  readonly lookUp: (client: Client) => void;
}

export const PageContext = createContext<Page>(undefined!);

export interface Polled<Answer> {
  /** The last one, which may be to an earlier call. */
  readonly answer?: Answer | undefined;
  readonly fault?: string | undefined;
}

/** Repeats a call while the page is in view. An answer is dropped if the call or the revision has changed since. */
export function usePoll<C extends Call>(
  call: C | undefined,
  revision: unknown,
  pauseMs: (answer: Answers[C['action']] | undefined) => number,
): Polled<Answers[C['action']]> {
  const [polled, setPolled] = useState<Polled<Answers[C['action']]>>({});
  useEffect(() => {
    if (call === undefined) return;
    let isCurrent = true;
    let isBusy = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function poll(): Promise<void> {
      if (isBusy || document.hidden) return;
      isBusy = true;
      clearTimeout(timer);
      const result: typeof polled = await ask(call!).then(
        (answer) => ({ answer }),
        ({ message }: Error) => ({ fault: message }),
      );
      if (!isCurrent) return;
      isBusy = false;
      setPolled(({ answer }) => ({ answer, ...result }));
      timer = setTimeout(start, pauseMs(result.answer));
    }
    const start = (): void => void poll();
    start();
    document.addEventListener('visibilitychange', start);
    return (): void => {
      isCurrent = false;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', start);
    };
  }, [JSON.stringify(call), revision]);
  return polled;
}

export type Action = Change | Extract<Call, { action: 'override' | 'removeOverride' }>;

export interface Outcome {
  /** How the action is going, and then what it did. */
  readonly line: { tone: Report['tone'] | 'busy'; text: string } | undefined;
  /** Runs one at a time, and gives nothing if another is under way. */
  readonly run: (action: Action | (() => Promise<Report>)) => Promise<Report | undefined>;
}

export function useAction(): Outcome {
  const { overview, changed } = useContext(PageContext);
  const [last, setLast] = useState<{ report?: Report; before?: Overview }>();
  const latest = useRef(overview);
  latest.current = overview;
  async function run(action: Parameters<Outcome['run']>[0]): Promise<Report | undefined> {
    if (last !== undefined && last.report === undefined) return undefined;
    setLast({});
    const report = await (typeof action === 'function' ? action() : ask(action)).catch(
      ({ message }: Error): Report => ({ tone: 'refused', text: message }),
    );
    setLast({ report, before: latest.current });
    changed();
    return report;
  }
  const { report, before } = last ?? {};
  const isBack = overview !== before && overview.store.healthy;
  if (isBack && report?.afterRecovery) return { run, line: { tone: 'delayed', text: report.afterRecovery } };
  return { run, line: last && (report ?? { tone: 'busy', text: 'Working…' }) };
}
