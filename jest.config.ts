import type { Config } from 'jest';

const config: Config = {
  testMatch: ['**/*.test.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', transform: { useDefineForClassFields: false } } }],
  },
  moduleNameMapper: {
    '^rate-limiter-(core|kit)$': '<rootDir>/packages/core/src/index.ts',
    '^rate-limiter-core/internal$': '<rootDir>/packages/core/src/internal.ts',
    '^rate-limiter-kit/(.*)$': '<rootDir>/packages/$1/src/index.ts',
  },
  testTimeout: 30_000,
};

export default config;
