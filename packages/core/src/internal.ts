// What the other workspace packages use. Users cannot import this.
export { ALGORITHM_NAMES, CEILING, UNLIMITED } from './algorithms/algorithm';
export { CONCURRENCY_HINT_MS } from './algorithms/concurrency';
export { SLICES_PER_WINDOW } from './algorithms/sliding-window';
export { outsideRequest } from './async-context';
export type { Documents, DocumentTexts, DocumentWrite } from './documents';
export { toError } from './errors';
export { AppliedRules } from './http/applied-rules';
export { firstUntrusted, type HopTrust, hopTrustOf } from './http/client-address';
export type { DeferredRules } from './http/deferred-rules';
export type { Framework, OnHandlerEnd } from './http/framework';
export { HandlerEndListeners } from './http/handler-end';
export { createHttpLimiter, type HttpLimiter } from './http/http-limiter';
export { MethodWatch } from './http/method-watch';
export { overNodeHttp } from './http/node-http';
export type { HttpSettings } from './http/options';
export { bindingsOf } from './http/web/bindings';
export { checkedPeer, isResponse, overWeb, webShape } from './http/web/framework';
export { goesOnToRoute, pathsOf, statusOfThrown } from './http/web/next';
export { PendingResponse } from './http/web/pending-response';
export { routeLimiter, RouteLimiters } from './http/routes';
export { parseAddress } from './keys/address';
export { AddressSet, parseRange } from './keys/address-set';
export { compileKey } from './keys/key';
export { type RequestContext, contextOf } from './keys/request-context';
export { type Outcome, resultOf } from './limiter/decision';
export type { Engine, Plan } from './limiter/engine';
export { engineOf, limiterSchema } from './limiter/limiter';
export { isMarkerRule } from './limiter/marker';
export type { Policy, RulesFeed } from './limiter/options';
export type { MaybePromise } from './maybe-promise';
export { fingerprint } from './memory/fingerprint';
export type { OverloadController, OverloadStats } from './overload/controller';
export { type Claim, PRIORITIES, type Priority } from './overload/priority';
export { LONGEST_NOTE } from './overrides/calls';
export { Overrides } from './overrides/overrides';
export { readRuleDirectory, type RuleDescription } from './overrides/rule-directory';
export type { OverrideChange } from './overrides/writer';
export { attrNamedBy, attrsOfLimit } from './rules/field-reader';
export { type ParsedRule, ruleListSchema, ruleShape } from './rules/schema';
export { dormantFields } from './rules/unlimited';
export { faultOf, show, validate } from './rules/validate';
export {
  addressList,
  callback,
  duration,
  durationAdvice,
  fields,
  MAX_LIMIT,
  oneOf,
  readDuration,
  readLimit,
  LIMIT_ADVICE,
  nearest,
} from './rules/values';
export type {
  Amendment,
  Charge,
  StoreRule,
  Mode,
  Notify,
  StoreContract,
  Target,
  ChargeResult,
} from './store';
export type { BlockedKey, Override, Stats, Usage } from './types';
export { OVERDRAFT_ALGORITHM, traitsOf } from './algorithms';
export { sliceOf } from './algorithms/sliding-window';
export { boundariesAround } from './algorithms/calendar';
export {
  IN_FLIGHT_FOR_MS,
  IN_FLIGHT_HINT_MS,
  LOCKOUT_MEMORY_MS,
  RuleEvaluator,
} from './evaluator/rule-evaluator';
export {
  algorithmFor,
  type BlockStorage,
  type CounterRecord,
  type CounterStorage,
  type Part,
  PARTS,
  type RecordCursor,
} from './evaluator/storage';
export type { CallBatch, NotRun } from './remote/backend';
export { Deadline, TimeoutError } from './remote/deadline';
export { type NodeContext, RemoteNode } from './remote/node';
export { type Recall, receiptsOf, sharedQuestion } from './remote/recall';
export { ServerClock } from './remote/server-clock';
export { RemoteStore } from './remote/store';
export type { WaitClock } from './remote/wait-clock';
export { type CompiledRule, countsOf } from './rules/compiled-rule';
export { ruleNamed } from './rules/rule-set';
export { type Answers, type LostReply, MOST_RECENT_BLOCKS, type Receipt, targetId } from './store';
export { reconciles } from './store';
export { ContentionError, noAnswers } from './remote/contention';
export { atLeast, DEFAULT_TIMEOUT, longerOf, silenceMsOf, type Timeout, totalMsOf } from './timeout';
export { longestPeriodMs } from './algorithms/calendar-window';
