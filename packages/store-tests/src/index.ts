import * as z from 'zod/mini';
import { callback, fields, validate } from 'rate-limiter-core/options';
import type { StoreBackend } from 'rate-limiter-store';
import { concurrencyCases } from './cases/concurrency';
import { limiterCase } from './cases/limiter';
import { listingCases } from './cases/listing';
import { outcomeCases } from './cases/outcomes';
import { rowCases } from './cases/rows';
import { timeCases } from './cases/time';
import { Trial } from './trial';

type StoreTestsOptions = {
  /**
   * For a table with a column for each of this release's fields, which takes only ids of 32 hexadecimal digits. It leaves
   * out the tests of other ids and fields. A later release may need more of such a table. Default `false`.
   */
  fixedSchema?: boolean;
  /** How long one call may take, with its retries after conflicts. Default 10,000. */
  timeoutMs?: number;
};

type StoreTest = {
  readonly name: string;
  /** Rejects with what went wrong, and how to fix it. */
  readonly run: () => Promise<void>;
};

const TIMEOUT = 'must be a number of milliseconds, from 1 to 600,000';

const schema = fields({
  connect: callback<() => StoreBackend | PromiseLike<StoreBackend>>(),
  fixedSchema: z._default(z.boolean('must be true or false'), false),
  timeoutMs: z._default(z.number(TIMEOUT).check(z.gte(1, TIMEOUT), z.lte(600_000, TIMEOUT)), 10_000),
});

/** Tests of a backend, for any test runner. Each call of `connect` gives another backend on the same database. */
export function storeTests(
  connect: () => StoreBackend | PromiseLike<StoreBackend>,
  options: StoreTestsOptions = {},
): StoreTest[] {
  const { fixedSchema, timeoutMs } = validate(schema, { ...options, connect });
  return [...rowCases, ...concurrencyCases, ...outcomeCases, ...timeCases, ...listingCases, limiterCase]
    .filter(({ needsAnyRow }) => !(needsAnyRow && fixedSchema))
    .map(({ name, check }) => ({ name, run: () => new Trial(connect, timeoutMs).run(check) }));
}
