import { type Decision, toError } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';

export const LONGEST_LABEL = 80;

/** `'attr:NAME'`, or a function of the decision. */
export type Label = string | ((decision: Decision) => unknown);

/** Gives `null` for a client that has no label. It never throws. */
export type LabelReader = (decision: Decision) => string | null;

function shortened(text: string): string {
  if (text.length <= LONGEST_LABEL) return text;
  // Joining makes a new string. A slice would keep the whole of a long text in memory.
  return [...text.slice(0, LONGEST_LABEL - 1).replace(/\p{Cs}$/u, ''), '…'].join('');
}

export function labelReader(label: Label, admin: Admin): LabelReader {
  const attr = String(label).slice('attr:'.length);
  const read = typeof label === 'function' ? label : ({ attrs }: Decision): unknown => attrs[attr];
  const fail = (cause: string): null => {
    admin.warnOnce('LABEL_FAILED', `The dashboard's "label" ${cause} The client is shown by its key alone.`);
    return null;
  };
  return (decision) => {
    try {
      const value = read(decision);
      if (value === undefined || value === null || value === '') return null;
      if (typeof value === 'string') return shortened(value);
      if (typeof value === 'number' || typeof value === 'bigint') return String(value);
      if (!(value instanceof Promise))
        return fail(`gave a value of type ${typeof value}. Give a string, or undefined for no label.`);
      value.catch(() => undefined);
      return fail('gave a promise. Look the name up in "attrs", and give it from there.');
    } catch (error) {
      return fail(`threw: ${toError(error).message}.`);
    }
  };
}
