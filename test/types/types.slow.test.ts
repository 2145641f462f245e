import { join } from 'node:path';
import ts from 'typescript';
import { read, ROOT } from '../docs/manual';

const NAMES = ['inferred.ts', 'names.ts', 'overload.ts', 'released.ts'];
const pathOf = (name: string) => join(__dirname, 'programs', name);
let program: ts.Program;

beforeAll(() => {
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(read('tsconfig.base.json')), ts.sys, ROOT);
  program = ts.createProgram(NAMES.map(pathOf), options);
}, 60_000);

test.each(NAMES)('%s compiles', (name) => {
  const file = program.getSourceFile(pathOf(name))!;
  const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
    ({ start = 0, messageText }) =>
      `line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
  );
  expect(faults).toEqual([]);
});
