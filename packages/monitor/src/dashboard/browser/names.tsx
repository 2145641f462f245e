// Small parts that name a client, a rule, a time or a result.
import type { ComponentChildren, VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { formatLimit, roughly } from 'rate-limiter-report/format';
import { Badge, Text } from 'rate-limiter-report/parts';
import { shortKey } from '../clients/words';
import type { Naming, OverrideRow } from '../protocol';
import { type Outcome, PageContext } from './calls';

type Keyed = Naming & { rule: string | null; key: string };

export const PLAIN_TEXT = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;

export function clockTime(atMs: number, seconds = false): string {
  return new Date(atMs).toLocaleTimeString([], { timeStyle: seconds ? 'medium' : 'short', hourCycle: 'h23' });
}

/** With the day, unless that is today. */
export function dayAndTime(atMs: number, seconds = false): string {
  const isToday = new Date(atMs).toDateString() === new Date().toDateString();
  return `${isToday ? '' : `${new Date(atMs).toLocaleDateString([], { weekday: 'short' })} `}${clockTime(atMs, seconds)}`;
}

export function ago(agoMs: number): string {
  return `${roughly(agoMs)} ago`;
}

/** The label, if there is one, beside the key. */
export function KeyName({ of: { key, label, shared } }: { of: Keyed }): VNode {
  return (
    <span>
      {label && label !== key && (
        <>
          <Text text={label} kind="label" />{' '}
        </>
      )}
      <Text text={shortKey(key)} kind="key" />
      {shared && (
        <>
          {' '}
          <Badge tone="delayed">shared</Badge>
        </>
      )}
    </span>
  );
}

/** A stored key that opens its look-up. */
export function KeyButton({ of }: { of: Keyed }): VNode {
  const { lookUp } = useContext(PageContext);
  const { rule, key } = of;
  const title = key.startsWith('~h:') ? `Look up ${key}, a hash of the real key` : 'Look up this key';
  return (
    <button class="client" title={title} onClick={() => lookUp({ rule, key })}>
      <KeyName of={of} />
    </button>
  );
}

export function RuleName({ name }: { name: string }): VNode {
  const rule = useContext(PageContext).overview.rules.find((each) => each.name === name);
  return (
    <>
      <Text text={name} />
      {rule?.shadow && (
        <>
          {' '}
          <Badge tone="shadow">shadow</Badge>
        </>
      )}
    </>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty muted">{children}</p>;
}

/** The region is always there, so that a screen reader announces what enters it. */
export function OutcomeLine({ id, outcome: { line } }: { id: string; outcome: Outcome }): VNode {
  return (
    <p id={id} role="status" class={line ? `notice ${line.tone}` : 'unseen'}>
      {line && <Text text={line.text} />}
    </p>
  );
}

export function overrideAmount({ limit, burst }: OverrideRow): string {
  return `${formatLimit(limit)}${burst === null ? '' : `, burst ${formatLimit(burst)}`}`;
}

/** Stands beside a limit that is not the configured one. */
export function OverrideMark({ of }: { of: OverrideRow }): VNode {
  return (
    <>
      <Badge tone="delayed">Overridden</Badge> {overrideAmount(of)} for{' '}
      {of.key === null ? 'all clients' : 'this key'},{' '}
      {of.endsInMs === null ? 'no end' : `ends in ${roughly(of.endsInMs)}`}
      {of.note && (
        <>
          {' '}
          · <Text text={of.note} />
        </>
      )}
    </>
  );
}
