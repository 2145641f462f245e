import type { ActiveRules } from './active-rules';
import type { Events } from './events';
import type { Settings } from './options';

/** Warns if `fallbackRules` can replace no rule. A route's rule counts too, so it waits until the app has started. */
export class FallbackRulesCheck {
  private waitsForRoutes = false;

  constructor(
    private readonly activeRules: ActiveRules,
    private readonly settings: Settings,
    private readonly events: Events,
  ) {
    if (settings.fallbackRules !== undefined) setImmediate(() => this.run());
  }

  /** For a framework that is still to declare its routes. Call the result when it has. */
  postpone(): () => void {
    this.waitsForRoutes = true;
    return () => {
      this.waitsForRoutes = false;
      this.run();
    };
  }

  run(): void {
    const { fallbackRules } = this.settings;
    if (fallbackRules === undefined || this.waitsForRoutes) return;
    const choices = this.activeRules.all.map(({ stored }) => stored.onStoreError ?? 'fallback');
    if (choices.length === 0 || choices.includes('fallback')) return;
    this.events.warnOnce(
      'FALLBACK_RULES_UNUSED',
      `"fallbackRules" will never apply, because they replace only rules whose "onStoreError" is 'fallback' or not set, and there is none. Take it off the rules that they should replace, or remove "fallbackRules".`,
    );
  }
}
