import type { KeyPart } from '../keys/key';
import { KeyMonitor } from '../keys/key-monitor';
import type { WarnOnce } from '../rules/field-reader';
import type { ParsedRule } from '../rules/schema';
import type { Events } from './events';

function adviceFor(part: KeyPart): string {
  if (typeof part === 'function')
    return 'Check what the function returns, and that the limiter runs after whatever sets that value.';
  return part.startsWith('attr:')
    ? 'Check its spelling against what "attrs" returns, and that the limiter runs after authentication.'
    : 'Check the name of the header, and that your proxy passes it on.';
}

/** The warnings about one list of rules. Each is given once, however often the list is replaced. */
export class RuleWarnings {
  private readonly monitors = new Map<string, Map<string, KeyMonitor>>();
  /** For each rule, the fields that have been warned of. */
  private readonly warned = new Map<string, Set<string>>();

  constructor(
    private readonly events: Events,
    private readonly kind: 'rule' | 'fallback rule' | 'option' = 'rule',
  ) {}

  /** A rule keeps its monitor through an update, so that frequent updates do not restart the count. */
  readonly monitorKey = (rule: string, part: KeyPart, position: number | undefined): KeyMonitor => {
    const key = typeof part === 'function' ? 'key function' : `key '${part}'`;
    const place = position === undefined ? '' : ` (part ${position + 1})`;
    const subject = `The ${key}${place} of ${this.kind} ${JSON.stringify(rule)}`;
    const ofRule = this.monitors.get(rule) ?? new Map<string, KeyMonitor>();
    const id = `${position} ${String(part)}`;
    const monitor =
      ofRule.get(id) ??
      new KeyMonitor(subject, adviceFor(part), (code, message) =>
        this.events.emit('warning', { code, message }),
      );
    this.monitors.set(rule, ofRule.set(id, monitor));
    return monitor;
  };

  readonly warnOnce: WarnOnce = (rule, option, code, message) => {
    const options = this.warned.get(rule) ?? new Set<string>();
    if (options.has(option)) return;
    this.warned.set(rule, options.add(option));
    this.events.emit('warning', { code, message });
  };

  /** Forgets the rules that are gone. */
  review(rules: readonly ParsedRule[]): void {
    const names = new Set(rules.map(({ name }) => name ?? 'default'));
    for (const byRule of [this.monitors, this.warned])
      for (const name of byRule.keys()) if (!names.has(name)) byRule.delete(name);
  }
}
