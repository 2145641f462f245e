// Jest loads this before every test file. The fallback gives right answers for a broken store, so without it
// most tests would pass on a store that does not work at all.
import { AmendmentRouter } from '../../packages/store/src/outage/amendment-router';
import { Failover } from '../../packages/store/src/outage/failover';

let failures: string[] = [];
let allowed = false;

/** Lets the store fail in the tests of the file or `describe` block that calls it. */
export function allowOutagesInSuite() {
  beforeEach(allowOutage);
}

/** Lets the store fail in the test that calls it. */
export function allowOutage() {
  allowed = true;
}

type Methods = Record<string, (...args) => Promise<{ keptHere?: object }>>;
const [failover, router] = [Failover.prototype, AmendmentRouter.prototype] as unknown as Methods[];
const [{ degrade }, { amend }] = [failover, router];

failover.degrade = function (...args) {
  failures.push('a decision was degraded');
  return degrade.apply(this, args);
};

// A refund or a release that fails is not reported to its caller.
router.amend = function (...args) {
  const ownFailures = failures;
  const amended = amend.apply(this, args);
  amended.then(
    ({ keptHere }) => keptHere && ownFailures.push('a change did not reach it'),
    (error) => ownFailures.push(`a change did not reach it (${error.message})`),
  );
  return amended;
};

afterEach(() => {
  const unexpected = allowed ? [] : [...new Set(failures)];
  [failures, allowed] = [[], false];
  if (unexpected.length > 0)
    throw new Error(`The store failed in a test that does not call allowOutage(): ${unexpected.join('; ')}.`);
});
