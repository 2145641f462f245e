import { hostname } from 'node:os';
import { traitsOf } from 'rate-limiter-core/algorithms';
import { platform } from 'rate-limiter-core/platform';
import type { Admin, RuleInfo } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import { BlockList } from './blocks';
import { Actions } from './clients/actions';
import { coverageOf } from './clients/counter-row';
import { type LookupFunction, LookupOption } from './clients/lookup-option';
import { notesOf } from './clients/notes';
import { OverrideActions } from './clients/override-actions';
import { Resolver } from './clients/resolve';
import { recentlyShed, verdictWithShed } from './clients/shed';
import { type FiguresOptions, watchFigures } from './figures';
import { type Labeller, labelsOf } from './labels';
import { OverrideList } from './override-list';
import {
  type Answers,
  type Call,
  type Client,
  type Lookup,
  MOST_COUNTERS,
  type Overview,
  type RuleSummary,
} from './protocol';

interface WatchOptions extends FiguresOptions {
  readonly lookup?: LookupFunction | undefined;
}

function summarize({ name, definition, shadow, global }: RuleInfo): RuleSummary {
  const { algorithm } = definition;
  const takesBurst = traitsOf(algorithm).ownFields.includes('burst');
  const match = coverageOf(definition) ?? 'all requests';
  return { name, algorithm, shadow, global, takesBurst, ...describeRule(definition), match };
}

/** Starts to watch the limiter, and gives the function that answers the page's calls. */
export function watch(
  admin: Admin,
  { fleet, label, lookup }: WatchOptions,
): (call: Call) => Promise<Answers[Call['action']]> {
  const sinceMs = platform.epochMs();
  const { remote } = admin.store;
  const figures = watchFigures(admin, { fleet, label });
  const labeller: Labeller = (keys) => labelsOf(figures, label === undefined ? [] : keys);
  const blocks = new BlockList(admin, labeller);
  const overrides = new OverrideList(admin, figures, labeller);
  const resolver = new Resolver(admin, figures, blocks, lookup && new LookupOption(admin, lookup));
  const actions = new Actions(admin, resolver);
  const overrideActions = new OverrideActions(admin, resolver);
  const sources = { seesAll: fleet === true || !remote, hasLookup: lookup !== undefined };

  async function overview({ period, rows }: Extract<Call, { action: 'overview' }>): Promise<Overview> {
    const [snapshot, stats] = await Promise.all([figures.read(period, rows), admin.checkHealth()]);
    return {
      ...snapshot,
      process: { host: hostname(), pid: process.pid, sinceMs },
      store: { ...stats, remote },
      rules: admin.rules().map(summarize),
      overridesEnabled: admin.hasOverrides,
    };
  }

  async function lookUp(client: Client): Promise<Lookup> {
    const [resolution, shed] = await Promise.all([
      resolver.resolve(client),
      recentlyShed(admin, figures, client),
    ]);
    const rows = resolution.isRange ? [] : resolution.readings.slice(0, MOST_COUNTERS).map(({ row }) => row);
    return {
      verdict: verdictWithShed(admin, resolution, shed),
      notes: notesOf(admin, resolution, sources, shed > 0),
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
