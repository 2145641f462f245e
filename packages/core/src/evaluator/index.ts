export { IN_FLIGHT_FOR_MS, IN_FLIGHT_HINT_MS, LOCKOUT_MEMORY_MS, RuleEvaluator } from './rule-evaluator';
export {
  algorithmFor,
  type BlockStorage,
  type CounterRecord,
  type CounterStorage,
  type Part,
  PARTS,
  type RecordCursor,
} from './storage';
