import { RateLimiterError } from '../errors';
import { hashesText } from '../keys/key';
import {
  type AddressInHeaders,
  contextOf,
  isNoAddress,
  type RequestContext,
  type SubjectReader,
} from '../keys/request-context';
import { adopt, after, attempt, mapAll, type MaybePromise } from '../maybe-promise';
import { show } from '../options/validate';
import type { CompiledRule } from '../rules/compiled-rule';
import type { StoreContract } from '../store';
import type { Attrs, Subject } from '../types';
import type { ActiveRules } from './active-rules';
import type { RequestHooks, Settings } from './settings';

/** Calls `attrs`, unless the subject brought its own. */
export function readAttrs(context: RequestContext, { attrs }: RequestHooks): MaybePromise<void> {
  if (attrs === undefined || context.bare || context.described) return;
  return after(adopt(attrs(context.request)), (result) => {
    if (result === undefined || result === null) return;
    if (typeof result !== 'object') {
      const message = `The result of "attrs" must be an object such as { user, plan }; got ${show(result)}.`;
      throw new RateLimiterError('INVALID_RESULT', message, { option: 'attrs' });
    }
    context.attrs = result as Attrs;
  });
}

/** Reads the subjects that are given to a limiter's methods. */
export class Subjects {
  /** For each framework that this limiter is mounted in: reads its request, and nothing else. */
  readonly readers = new Map<object, SubjectReader>();
  /** Reads the address of a subject that has only headers, once a mount has said which proxies to believe. */
  addressInHeaders: AddressInHeaders | undefined;
  private revision = -1;
  private someRuleHashes = false;

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings,
    private readonly activeRules: ActiveRules,
  ) {}

  contextOf(subject: Subject): RequestContext {
    return contextOf(subject, this.readers, this.addressInHeaders);
  }

  /** For every rule. Text that one of them would hash may be a secret, so the others hash it too. */
  forAllRules(subject: Subject): RequestContext {
    const context = this.forNamedRule(subject);
    if (context.text !== undefined && this.hashesText()) context.hidesText = context.address === undefined;
    return context;
  }

  forNamedRule(subject: Subject): RequestContext {
    const context = this.contextOf(subject);
    context.mustHaveAddress = context.reader.readsSubjects === true && !context.bare;
    return context;
  }

  /** Text that a rule already counts in clear, such as an organisation's name, is no secret from that rule. */
  private async asStored(context: RequestContext, rule: CompiledRule): Promise<RequestContext> {
    const { store, settings } = this;
    if (!context.hidesText || rule.global || hashesText(rule.definition.key, settings)) return context;
    const clear = this.forNamedRule(context.text!);
    const { charge } = await rule.typicalCharge(clear);
    const reading = { ...charge, cost: 0, rule: { ...charge.rule, blockMs: 0 } };
    const [result] = await store.decide([reading], 'peek', settings.storeTimeout);
    return result !== undefined && (result.used > 0 || result.blockedMs > 0) ? clear : context;
  }

  private hashesText(): boolean {
    const { activeRules, settings } = this;
    if (this.revision !== activeRules.revision) {
      this.revision = activeRules.revision;
      this.someRuleHashes = activeRules.all.some(({ definition }) => hashesText(definition.key, settings));
    }
    return this.someRuleHashes;
  }

  /**
   * Leaves out the rules that need an address which the subject lacks, and throws if that is all of them. It answers at
   * once if it can, so that a reset keeps its place among the calls of the same moment.
   */
  forEachRule<T>(
    context: RequestContext,
    rules: readonly CompiledRule[],
    read: (rule: CompiledRule, context: RequestContext) => MaybePromise<T>,
  ): MaybePromise<T[]> {
    let skipped = 0;
    const skip = (error: unknown): T[] => {
      if (!isNoAddress(error) || ++skipped === rules.length) throw error;
      return [];
    };
    const readOne = (rule: CompiledRule): MaybePromise<T[]> =>
      after(context.hidesText ? this.asStored(context, rule) : context, (own) =>
        after(read(rule, own), (value) => [value]),
      );
    return after(
      mapAll(rules, (rule) => attempt(() => readOne(rule), skip)),
      (found) => found.flat(1) as T[],
    );
  }
}
