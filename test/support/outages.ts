// Jest loads this before every test file. The fallback gives right answers for a broken store, so without it
// most tests would pass on a store that does not work at all.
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

const failover = Failover.prototype as unknown as Record<'degrade' | 'amend', (...args) => Promise<unknown>>;
const { degrade, amend } = failover;

failover.degrade = function (...args) {
  failures.push('a decision was degraded');
  return degrade.apply(this, args);
};

// A refund or a release that fails is not reported to its caller.
failover.amend = function (...args) {
  const ownFailures = failures;
  const amended = amend.apply(this, args);
  amended.catch((error) => ownFailures.push(`a change did not reach it (${error.message})`));
  return amended;
};

afterEach(() => {
  const unexpected = allowed ? [] : [...new Set(failures)];
  [failures, allowed] = [[], false];
  if (unexpected.length > 0)
    throw new Error(`The store failed in a test that does not call allowOutage(): ${unexpected.join('; ')}.`);
});
