import { hashesText } from '../keys/key';
import { isNoAddress, type RequestContext } from '../keys/request-context';
import type { CompiledRule } from '../rules/compiled-rule';
import type { Subject } from '../types';
import type { Engine } from './engine';

/** Reads the subjects that are given to a limiter's methods. */
export class Subjects {
  private revision = -1;
  private someRuleHashes = false;

  constructor(private readonly engine: Engine) {}

  /** For every rule. Text that one of them would hash may be a secret, so the others hash it too. */
  forAllRules(subject: Subject): RequestContext {
    const context = this.forNamedRule(subject);
    if (context.text !== undefined && this.hashesText()) context.hidesText = context.address === undefined;
    return context;
  }

  forNamedRule(subject: Subject): RequestContext {
    const context = this.engine.contextOf(subject);
    context.mustHaveAddress = context.reader.readsSubjects === true && !context.bare;
    return context;
  }

  /** Text that a rule already counts in clear, such as an organisation's name, is no secret from that rule. */
  private async asStored(context: RequestContext, rule: CompiledRule): Promise<RequestContext> {
    const { store, settings } = this.engine;
    if (!context.hidesText || rule.global || hashesText(rule.definition.key, settings)) return context;
    const clear = this.forNamedRule(context.text!);
    const { charge } = await rule.typicalCharge(clear);
    const reading = { ...charge, cost: 0, rule: { ...charge.rule, blockMs: 0 } };
    const [result] = await store.decide([reading], 'peek', settings.storeTimeout);
    return result !== undefined && (result.used > 0 || result.blockedMs > 0) ? clear : context;
  }

  private hashesText(): boolean {
    const { activeRules, settings } = this.engine;
    if (this.revision !== activeRules.revision) {
      this.revision = activeRules.revision;
      this.someRuleHashes = activeRules.all.some(({ definition }) => hashesText(definition.key, settings));
    }
    return this.someRuleHashes;
  }

  /** Leaves out the rules that need an address which the subject lacks, and throws if that is all of them. */
  async forEachRule<T>(
    context: RequestContext,
    rules: readonly CompiledRule[],
    read: (rule: CompiledRule, context: RequestContext) => T | Promise<T>,
  ): Promise<T[]> {
    const results = await Promise.allSettled(
      rules.map(async (rule) => read(rule, context.hidesText ? await this.asStored(context, rule) : context)),
    );
    const errors = results.flatMap((result) =>
      result.status === 'rejected' ? [result.reason as Error] : [],
    );
    const fatal = errors.length === rules.length ? errors[0] : errors.find((error) => !isNoAddress(error));
    if (fatal !== undefined) throw fatal;
    return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }
}
