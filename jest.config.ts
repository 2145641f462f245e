/**
 * @jest-config-loader ts-node
 * @jest-config-loader-options {"transpileOnly": true}
 */
import { availableParallelism } from 'node:os';
import type { Config } from 'jest';
import tsconfig from './tsconfig.base.json';

// Tests import the package by its public names, which resolve to source by the same table as in tsc.
const { paths } = tsconfig.compilerOptions;

const jsc = {
  target: 'es2022',
  parser: { syntax: 'typescript', decorators: true },
  transform: { useDefineForClassFields: false, legacyDecorator: true },
};

/** `npm run test:unit` runs the suites in these directories, except those in `NOT_UNIT`. */
const UNIT = ['packages/', 'test/soak/'];
/** These need a program besides Node. */
const NOT_UNIT = [
  'packages/cli/test/(html|keys|logs-servers|top)',
  'packages/monitor/test/(dashboard/(browser|stores)|metrics)',
];
const unitPattern = `(?!${NOT_UNIT.join('|')})(${UNIT.join('|')})`;

/** `npm run test:slow` runs the wide matrices and the real failovers, and `npm test` all the rest. */
const SLOW = '**/*.slow.test.ts';
/** Both commands run these, each on its own cases: see test/support/matrix.ts. */
const WIDE = '**/*.wide.test.ts';

const common: Config = {
  testMatch: ['**/*.test.ts', `!${SLOW}`],
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  transform: {
    '\\.[jt]s$': ['@swc/jest', { jsc }],
    '\\.(lua|css|browser)$': '<rootDir>/scripts/embed-jest.cjs',
  },
  // These are ES modules, which Node can require and Jest cannot. The MongoDB driver loads `os` with import().
  transformIgnorePatterns: [
    '/node_modules/\\.pnpm/(?!cookie@|@nestjs|path-to-regexp@9|mongodb@.*runtime_adapters)',
  ],
  moduleNameMapper: {
    ...Object.fromEntries(
      Object.entries(paths).map(([name, [source]]) => [`^${name}$`, `<rootDir>/${source}`]),
    ),
    '^better-sqlite3$': '<rootDir>/test/support/better-sqlite3.ts',
  },
  setupFilesAfterEnv: ['<rootDir>/test/support/async-storages.ts', '<rootDir>/test/support/outages.ts'],
  // A global is slow to reach from Jest's sandbox, and the models and algorithms use these in every step.
  sandboxInjectedGlobals: ['Math', 'BigInt', 'Number', 'Object', 'Array', 'Symbol'],
};

const withServers: Config = {
  ...common,
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
};

const config: Config = {
  projects: [
    {
      ...common,
      displayName: 'unit',
      testPathIgnorePatterns: ['/node_modules/', `<rootDir>/(?!${unitPattern})`],
      setupFiles: ['<rootDir>/test/support/no-programs.ts'],
    },
    {
      ...withServers,
      displayName: 'integration',
      testPathIgnorePatterns: ['/node_modules/', `<rootDir>/${unitPattern}`, '<rootDir>/test/consumers/'],
    },
    { ...withServers, displayName: 'slow', testMatch: [SLOW, WIDE], globals: { SLOW_SUITE: true } },
  ],
  testTimeout: 30_000,
  // Many suites mostly wait for a timeout or a server, so two cores have room for more than two workers.
  maxWorkers: Math.max(4, availableParallelism()),
};

export default config;
