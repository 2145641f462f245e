import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rulesFile } from 'rate-limiter-kit/rules';
import ts from 'typescript';
import { read, ROOT, snippetsIn } from './manual';

describe('a TypeScript or JavaScript snippet', () => {
  const snippets = snippetsIn('ts', 'typescript', 'js', 'javascript');
  const wrong = [
    { text: 'rateLimit({ limit: 1, windowMs: 1000 });', fault: /windowMs/ },
    { text: "import { Engine } from 'rate-limiter-kit';", fault: /no exported member/ },
    { text: "import 'rate-limiter-kit/koa';\napp.get('/');", fault: /'get' does not exist/ },
    { text: 'url.toFixed();', fault: /toFixed/ },
  ];
  const AMBIENT = join(__dirname, 'ambient.ts');
  const APPS = { fastify: "import('fastify').FastifyInstance", koa: "import('koa')" };
  const paths = new Map([...snippets, ...wrong].map(({ text }, i) => [text, join(__dirname, `${i}.mts`)]));
  let program: ts.Program;

  /** `app` is that of the adapter that the snippet imports, and Express's otherwise. */
  function moduleOf(text: string) {
    const framework = /'rate-limiter-kit\/(fastify|koa)'/.exec(text)?.[1];
    const app = framework && !/\bconst app\b/.test(text) ? `declare const app: ${APPS[framework]};` : '';
    return `${text}\n${app}\nexport {};`;
  }

  function faultsIn(path: string) {
    const file = program.getSourceFile(path)!;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ start = 0, messageText }) =>
        `line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
    );
  }

  beforeAll(() => {
    const { options } = ts.parseJsonConfigFileContent(JSON.parse(read('tsconfig.base.json')), ts.sys, ROOT);
    const modules = new Map([...paths].map(([text, path]) => [path, moduleOf(text)]));
    const host = ts.createCompilerHost(options);
    host.readFile = (path) => modules.get(path) ?? ts.sys.readFile(path);
    host.getCurrentDirectory = () => ROOT;
    program = ts.createProgram(
      [AMBIENT, join(__dirname, 'platforms.d.ts'), ...modules.keys()],
      options,
      host,
    );
  }, 60_000);

  test('has sound ambient names to use', () => {
    expect(faultsIn(AMBIENT)).toEqual([]);
  });

  test.each(snippets)('compiles against the public entry points: $place', ({ text }) => {
    expect(faultsIn(paths.get(text)!)).toEqual([]);
    // The workspace resolves these, and an installed package does not.
    expect(text).not.toMatch(/['"](rate-limiter-(?!kit)|\.\.?\/.*packages\/)/);
  });

  test.each(wrong)('is refused if it is wrong: $fault', ({ text, fault }) => {
    expect(faultsIn(paths.get(text)!).join('\n')).toMatch(fault);
  });
});

describe('a rules file snippet', () => {
  const directory = mkdtempSync(join(tmpdir(), 'manual-'));
  afterAll(() => rmSync(directory, { recursive: true }));

  // `groups` starts Prometheus's alerts, which promtool checks in the monitor's tests.
  const snippets = snippetsIn('yaml', 'yml').filter(({ text }) => !text.startsWith('groups:'));

  test.each(snippets)('loads: $place', async ({ text }) => {
    const path = join(directory, 'limits.yaml');
    writeFileSync(path, text);
    const limiter = createLimiter({ rules: rulesFile(path), store: memoryStore() });
    expect(limiter.rules).not.toHaveLength(0);
    await limiter.close();
  });
});
