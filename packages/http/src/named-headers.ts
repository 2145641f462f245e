import { type Decision, type RuleResult, toError } from 'rate-limiter-core';
import { isTighter, type Outcome } from 'rate-limiter-core/kernel';
import { show } from 'rate-limiter-core/options';
import { isRecord } from 'rate-limiter-core/rules';
import type { Framework } from './framework';
import { isShowable } from './headers';
import type { MountRequest } from './mount-request';

// The styles whose headers have no fixed names: 'openai', and a function of the user's.

type Header = readonly [name: string, value: string, source: RuleResult];

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VALUE = /^[\t -~\x80-\xff]*$/;

/** As Go prints a duration, which is what OpenAI sends: `20ms`, `1.5s`, `6m0s`, `1h0m0s`. */
export function goDuration(durationMs: number): string {
  const wholeMs = Math.ceil(durationMs);
  if (wholeMs > 0 && wholeMs < 1000) return `${wholeMs}ms`;
  const hours = wholeMs >= 3_600_000 ? `${Math.floor(wholeMs / 3_600_000)}h` : '';
  const minutes = wholeMs >= 60_000 ? `${Math.floor(wholeMs / 60_000) % 60}m` : '';
  return `${hours}${minutes}${(wholeMs % 60_000) / 1000}s`;
}

function openAiHeaders({ results }: Outcome): Header[] {
  const byUnit = new Map<string, RuleResult>();
  for (const result of results) {
    const tightest = byUnit.get(result.unit);
    if (isShowable(result) && (tightest === undefined || isTighter(result, tightest)))
      byUnit.set(result.unit, result);
  }
  return [...byUnit].flatMap(([unit, result]): Header[] => [
    [`x-ratelimit-limit-${unit}`, `${result.limit}`, result],
    [`x-ratelimit-remaining-${unit}`, `${result.remaining}`, result],
    [`x-ratelimit-reset-${unit}`, goDuration(result.resetAfterMs), result],
  ]);
}

/** The request has been charged by now, so a fault costs only headers. Web adapters would meet it much later. */
function ownHeaders(
  headersOf: (decision: Decision) => unknown,
  outcome: Outcome,
  warn: (fault: string) => void,
): Header[] {
  try {
    const given = headersOf(outcome) ?? {};
    if (given instanceof Promise) given.catch(() => undefined);
    if (!isRecord(given)) {
      warn(`must return a plain object at once, and gave ${show(given)}, so no limit headers were sent`);
      return [];
    }
    return Object.entries(given).flatMap(([name, value]): Header[] => {
      if (value === undefined || value === null) return [];
      if (
        typeof value !== 'object' &&
        typeof value !== 'function' &&
        NAME.test(name) &&
        VALUE.test(String(value))
      )
        return [[name.toLowerCase(), String(value), outcome.tightest!]];
      warn(`gave ${show(name)} a name or value that HTTP does not allow, so that header was left out`);
      return [];
    });
  } catch (error) {
    warn(`threw, so no limit headers were sent: ${toError(error).message}`);
    return [];
  }
}

/** Of stacked limiters that give the same header, the tightest has its way. */
export function showNamedHeaders<Req, Res>(
  framework: Pick<Framework<never, Res>, 'setHeader'>,
  request: MountRequest<Req, Res>,
  outcome: Outcome,
  style: 'openai' | ((decision: Decision) => unknown),
): void {
  if (outcome.tightest === undefined) return;
  const warn = (fault: string): void =>
    request.kernel.events.warnOnce('HEADERS_FAILED', `The "headers" function ${fault}.`);
  const headers = style === 'openai' ? openAiHeaders(outcome) : ownHeaders(style, outcome, warn);
  const shown = (request.shownByName ??= new Map<string, RuleResult>());
  for (const [name, value, source] of headers) {
    const earlier = shown.get(name);
    if (earlier !== undefined && isTighter(earlier, source)) continue;
    shown.set(name, source);
    framework.setHeader(request.response, name, value);
  }
}
