import { hostname } from 'node:os';
import { traitsOf } from 'rate-limiter-core/algorithms';
import { platform } from 'rate-limiter-core/platform';
import type { Admin, RuleInfo } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import { BlockList } from './blocks';
import { Actions } from './clients/actions';
import { Inspector } from './clients/look-up';
import { type LookupFunction, LookupOption } from './clients/lookup-option';
import { coverageOf } from './clients/stored';
import { type FiguresOptions, watchFigures } from './figures';
import { OverrideList } from './override-list';
import type { Answers, Call, Overview, RuleSummary } from './protocol';
import { VersionList } from './version-list';

interface WatchOptions extends FiguresOptions {
  readonly lookup?: LookupFunction | undefined;
}

const IN_OUTAGE: Record<RuleInfo['onStoreError'] | 'standIn' | 'shadow', string> = {
  allow: 'admits every request, and counts none',
  refuse: 'refuses every request that it applies to',
  fallback: 'goes on limiting, but each process counts on its own',
  reconcile: 'goes on limiting, but each process counts on its own, and adds its counts to the store later',
  standIn: 'gives way to the fallback rules, which each process counts on its own',
  shadow: 'is a shadow rule, and refuses nobody',
};

function summarize(admin: Admin, { name, definition, shadow, global, onStoreError }: RuleInfo): RuleSummary {
  const { algorithm } = definition;
  const takesBurst = traitsOf(algorithm).ownFields.includes('burst');
  const isReplaced = onStoreError === 'fallback' && admin.hasFallbackRules;
  const inOutage = IN_OUTAGE[shadow ? 'shadow' : isReplaced ? 'standIn' : onStoreError];
  const words = { ...describeRule(definition), match: coverageOf(definition), inOutage };
  return { name, algorithm, shadow, global, takesBurst, ...words };
}

/** Starts to watch the limiter, and gives the function that answers the page's calls. */
export function watch(
  admin: Admin,
  { fleet, label, lookup }: WatchOptions,
): (call: Call) => Promise<Answers[Call['action']]> {
  const sinceMs = platform.epochMs();
  const { remote } = admin.store;
  const figures = watchFigures(admin, { fleet, label });
  const blocks = new BlockList(admin, figures);
  const overrides = new OverrideList(admin, figures);
  const versions = new VersionList(admin);
  const inspector = new Inspector(admin, figures, blocks, lookup && new LookupOption(admin, lookup));
  const actions = new Actions(admin, inspector);

  async function overview({ period, rows }: Extract<Call, { action: 'overview' }>): Promise<Overview> {
    const stats = await admin.checkHealth();
    figures.noteHealth(stats.healthy);
    const snapshot = await figures.read(period, rows);
    return {
      ...snapshot,
      process: { host: hostname(), pid: process.pid, sinceMs },
      store: { ...stats, healthy: stats.healthy && admin.stats().healthy, remote },
      rules: admin.rules().map((rule) => summarize(admin, rule)),
      overridesEnabled: admin.hasOverrides,
      versions: await versions.read(snapshot.coverage),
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
      case 'lookup': {
        const { list, readings, ...lookup } = await inspector.inspect(call.client);
        return lookup;
      }
      case 'override':
        return actions.setOverride(call).finally(() => overrides.outdate());
      case 'removeOverride':
        return actions.removeOverride(call, call.client).finally(() => overrides.outdate());
      default:
        return actions.change(call);
    }
  };
}
