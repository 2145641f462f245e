import type { Config } from 'jest';

// No name maps to source here. These suites see the package only as npm installs it.
const config: Config = {
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  globalSetup: './global-setup.ts',
  testTimeout: 240_000,
  maxWorkers: '100%',
};

export default config;
