import type { Engine } from '../limiter/engine';
import type { OverrideUser } from './overrides';
import type { RuleDescription } from './rule-directory';

export function overrideUserOf({ activeRules, settings, wakeups, events }: Engine): OverrideUser {
  const { ipv6Subnet, hashKeys, storeTimeout } = settings;
  let described: { revision: number; rules: RuleDescription[] } | undefined;
  const describe = (): RuleDescription[] =>
    activeRules.all.map(({ definition: { name, algorithm, key = 'ip' } }) => ({
      name,
      algorithm,
      key: [key].flat().map((part) => (typeof part === 'string' ? part : 'computed')),
      ipv6Subnet,
      hashKeys,
    }));
  return {
    timeoutMs: storeTimeout,
    rules(): RuleDescription[] {
      const { revision } = activeRules;
      if (described?.revision !== revision) described = { revision, rules: describe() };
      return described.rules;
    },
    onChange: () => wakeups.wakeAll(),
    warn: (code, message) => events.emit('warning', { code, message }),
  };
}
