import { hostname } from 'node:os';
import type { Limiter } from 'rate-limiter-core';
import { z } from 'zod';
import { hasRemoteStore } from '../limiter';
import { type FiguresOptions, watchFigures } from './figures';
import { lookUp, reset, subjectOf } from './lookup';
import { type Answers, type Blocks, type Call, type Overview, type Period, PERIODS } from './protocol';
import { summarize } from './rule-summary';

const MOST_BLOCKS_SHOWN = 100;

const client = z.union([
  z.strictObject({ text: z.string().min(1) }),
  z.strictObject({ key: z.string(), rule: z.string() }),
]);
const rules = z.array(z.string()).min(1);
const callSchema: z.ZodType<Call> = z.discriminatedUnion('action', [
  z.object({ action: z.literal('overview'), period: z.enum(Object.keys(PERIODS) as Period[]) }),
  z.object({ action: z.literal('blocks') }),
  z.object({ action: z.literal('lookup'), client }),
  z.object({ action: z.literal('reset'), client, rules }),
  z.object({ action: z.literal('block'), client, rules, duration: z.string() }),
]);

export function readCall(header: string): Call | undefined {
  try {
    return callSchema.parse(JSON.parse(decodeURIComponent(header)));
  } catch {
    return undefined;
  }
}

/** Starts to watch the limiter, and gives the function that answers the page's calls. */
export function watch(
  limiter: Limiter<unknown>,
  options: FiguresOptions,
): (call: Call) => Promise<Answers[Call['action']]> {
  const sinceMs = Date.now();
  const figures = watchFigures(limiter, options);

  async function overview(period: Period): Promise<Overview> {
    const { traffic, clients } = await figures.read(period);
    return {
      process: { host: hostname(), pid: process.pid, sinceMs },
      store: { ...limiter.stats(), remote: hasRemoteStore(limiter) },
      rules: limiter.rules.map(summarize),
      traffic,
      clients,
    };
  }

  async function blocks(): Promise<Blocks> {
    const all = (await limiter.blocked()).sort((a, b) => b.retryAfterMs - a.retryAfterMs);
    return { total: all.length, rows: all.slice(0, MOST_BLOCKS_SHOWN) };
  }

  return async (call) => {
    if (call.action === 'overview') return overview(call.period);
    if (call.action === 'blocks') return blocks();
    if (call.action === 'lookup') return lookUp(limiter, figures, call.client);
    if (call.action === 'reset') await reset(limiter, call.client, call.rules);
    else {
      const subject = subjectOf(call.client);
      await Promise.all(call.rules.map((rule) => limiter.block(subject, call.duration, { rule })));
    }
    return {};
  };
}
