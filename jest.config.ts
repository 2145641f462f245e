import type { Config } from 'jest';
import tsconfig from './tsconfig.base.json';

// Tests import the package by its public names, which resolve to source by the same table as in tsc.
const { paths } = tsconfig.compilerOptions;

const config: Config = {
  testMatch: ['**/*.test.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  transform: {
    '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2022', transform: { useDefineForClassFields: false } } }],
    '\\.(lua|css|browser)$': '<rootDir>/scripts/embed-jest.cjs',
  },
  // Fastify's `inject` requires this ES module, which Node can and Jest cannot.
  transformIgnorePatterns: ['/node_modules/(?!\\.pnpm/cookie@|cookie/)'],
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [source]]) => [`^${name}$`, `<rootDir>/${source}`]),
  ),
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  setupFilesAfterEnv: ['<rootDir>/test/support/outages.ts'],
  // A global is slow to reach from Jest's sandbox, and the models and algorithms use these in every step.
  sandboxInjectedGlobals: ['Math', 'BigInt', 'Number', 'Object', 'Array', 'Symbol'],
  testTimeout: 30_000,
  // Many suites only wait for a server, so Jest's default of a spare core would double the time on two.
  maxWorkers: '100%',
};

export default config;
