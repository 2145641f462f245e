import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const tests = ['**/test/**', '**/*.test.ts'];

const USE_PLATFORM = 'Use "platform", from rate-limiter-core/platform.';

const ALGORITHM = '/^(sliding-|fixed-window|token-bucket|leaky-bucket|calendar-window|concurrency$)/';
const STORE_KIND = '/^(memory|redis|multi-region|postgres|sqlite|mysql|mongodb)$/';
const COMPARISON = 'BinaryExpression[operator=/^[!=]==?$/]';
const SEARCH = 'CallExpression[callee.property.name=/^(includes|indexOf|has|startsWith|endsWith)$/]';

/** Selects the places where code tests a value against a text that matches `pattern`. */
function testsOf(pattern) {
  const parents = [COMPARISON, 'SwitchCase', SEARCH, `${SEARCH} > MemberExpression > ArrayExpression`];
  return parents.map((parent) => `${parent} > Literal[value=${pattern}]`);
}

const testsOfNames = [
  {
    selector: [...testsOf(ALGORITHM), `${COMPARISON} > Identifier[name=/_ALGORITHM$/]`].join(', '),
    message: "Do not test an algorithm's name. Use a trait from packages/core/src/algorithms/algorithm.ts.",
  },
  {
    selector: [
      ...testsOf(STORE_KIND),
      `:matches(${COMPARISON}, SwitchStatement) > MemberExpression[property.name='kind']:matches([object.name=/store$/i], [object.property.name=/store$/i])`,
    ].join(', '),
    message: "Do not test a store's kind. Let the store declare what it can do, as it does with `remote`.",
  },
];

export default defineConfig(
  { ignores: ['**/dist', 'coverage'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/no-namespace': ['error', { allowDeclarations: true }],
    },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    rules: { '@typescript-eslint/explicit-function-return-type': 'error' },
  },
  {
    // The soak's checker must not share a mistake with the code that it judges.
    files: ['soak/check/*.ts', 'soak/record.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: ['rate-limiter-*', '**/packages/**', '**/dist/**'] }],
    },
  },
  {
    files: ['packages/*/src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { project: ['tsconfig.json', 'tsconfig.browser.json'] } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    // The command runs only on Node, and the client and the pages run in browsers.
    files: ['packages/*/src/**/*.ts'],
    ignores: ['packages/core/src/platform/**', 'packages/{cli,client,service}/**', '**/browser/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^node:(timers|crypto|perf_hooks)', message: USE_PLATFORM }] },
      ],
      'no-restricted-globals': [
        'error',
        ...['setTimeout', 'setInterval', 'setImmediate', 'performance', 'crypto'].map((name) => ({
          name,
          message: USE_PLATFORM,
        })),
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: USE_PLATFORM },
        { object: 'Math', property: 'random', message: USE_PLATFORM },
      ],
    },
  },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: ['packages/core/src/algorithms/**'],
    rules: { 'no-restricted-syntax': ['error', ...testsOfNames] },
  },
);
