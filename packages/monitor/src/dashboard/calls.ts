import { hostname } from 'node:os';
import type { Limiter } from 'rate-limiter-core';
import { partsOf } from 'rate-limiter-limiter';
import { BlockList } from './blocks';
import { Actions } from './clients/actions';
import { type LookupFunction, LookupOption } from './clients/lookup-option';
import { notesOf } from './clients/notes';
import { OverrideActions } from './clients/override-actions';
import { Resolver } from './clients/resolve';
import { recentlyShed, verdictWithShed } from './clients/shed';
import { type FiguresOptions, watchFigures } from './figures';
import { type Labeller, labelsOf } from './labels';
import { OverrideList } from './override-list';
import { type Answers, type Call, type Client, type Lookup, MOST_COUNTERS, type Overview } from './protocol';
import { summarize } from './rule-summary';
import { isStoreHealthy } from './store-health';

interface WatchOptions extends FiguresOptions {
  readonly lookup?: LookupFunction | undefined;
}

/** Starts to watch the limiter, and gives the function that answers the page's calls. */
export function watch(
  limiter: Limiter<unknown>,
  { fleet, label, lookup }: WatchOptions,
): (call: Call) => Promise<Answers[Call['action']]> {
  const sinceMs = Date.now();
  const engine = partsOf(limiter)!;
  const { remote } = engine.kernel.store;
  const figures = watchFigures(limiter, { fleet, label });
  const labeller: Labeller = (keys) => labelsOf(figures, label === undefined ? [] : keys);
  const blocks = new BlockList(engine, labeller);
  const overrides = new OverrideList(limiter, engine, figures, labeller);
  const resolver = new Resolver(engine, figures, blocks, lookup && new LookupOption(engine, lookup));
  const actions = new Actions(limiter, engine, resolver);
  const overrideActions = new OverrideActions(limiter, engine, resolver);
  const sources = { seesAll: fleet === true || !remote, hasLookup: lookup !== undefined };

  async function overview({ period, rows }: Extract<Call, { action: 'overview' }>): Promise<Overview> {
    const [snapshot, healthy] = await Promise.all([figures.read(period, rows), isStoreHealthy(engine)]);
    return {
      ...snapshot,
      process: { host: hostname(), pid: process.pid, sinceMs },
      store: { ...limiter.stats(), remote, healthy },
      rules: engine.kernel.activeRules.all.map(({ definition }) => summarize(definition)),
      overridesEnabled: engine.overrides !== undefined,
    };
  }

  async function lookUp(client: Client): Promise<Lookup> {
    const [resolution, shed] = await Promise.all([
      resolver.resolve(client),
      recentlyShed(engine, figures, client),
    ]);
    const rows = resolution.isRange ? [] : resolution.readings.slice(0, MOST_COUNTERS).map(({ row }) => row);
    return {
      verdict: verdictWithShed(engine, resolution, shed),
      notes: notesOf(engine, resolution, sources, shed > 0),
      rows,
    };
  }

  return async (call) => {
    switch (call.action) {
      case 'overview':
        return overview(call);
      case 'blocks':
        return blocks.read(call.scan === true);
      case 'overrides':
        return overrides.read(call.search);
      case 'lookup':
        return lookUp(call.client);
      case 'override':
        return overrideActions.set(call).finally(() => overrides.outdate());
      case 'removeOverride':
        return overrideActions.remove(call).finally(() => overrides.outdate());
      default:
        return actions.run(call);
    }
  };
}
