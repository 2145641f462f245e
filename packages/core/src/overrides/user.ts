import type { Engine } from '../limiter/engine';
import type { OverrideUser } from './overrides';
import type { RuleDescription } from './rule-directory';

export function overrideUserOf({
  activeRules,
  settings,
  wakeups,
  events,
  subjectReaders,
}: Engine): OverrideUser {
  const { ipv6Subnet, hashKeys, storeTimeout } = settings;
  let described: { revision: number; rules: RuleDescription[] } | undefined;
  const describe = (): RuleDescription[] =>
    activeRules.all.map(({ definition: { name, algorithm, key = 'ip' } }) => ({
      name,
      algorithm,
      key: [key].flat().map((part) => (typeof part === 'string' ? part : 'computed')),
      addressesOnly: [key].flat().join() === 'ip' && subjectReaders.size > 0,
      ipv6Subnet,
      hashKeys,
    }));
  return {
    timeout: storeTimeout,
    rules(): RuleDescription[] {
      // Both only grow, and a new mount can change `addressesOnly`.
      const revision = activeRules.revision + subjectReaders.size;
      if (described?.revision !== revision) described = { revision, rules: describe() };
      return described.rules;
    },
    onChange: () => wakeups.wakeAll(),
    warn: (code, message) => events.emit('warning', { code, message }),
  };
}
