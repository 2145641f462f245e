// Writes the report of the public API from dist/, to the file named or else to api-report.md.
// It reads the built declarations themselves, so that what the adapters add to a framework's types is in it too.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Option } from 'commander';
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';
import manifest from '../package.json';
import { program } from '../packages/cli/src/program';
import { root, subpaths } from './entries';

const REPORT = join(root, 'api-report.md');
const INTRODUCTION = `# Public API

Written by \`npm run api\`, and compared by \`.ci/run\`. Users' programs rely on everything here, so a change may add to it but not take away.`;

const printer = ts.createPrinter({ removeComments: true });

function section(title: string, language: string, text: string): string {
  return `## ${title}\n\n\`\`\`${language}\n${text.trim()}\n\`\`\``;
}

/** Without comments and chunk hashes, which change when the API does not. */
function declarations(path: string): string {
  const text = readFileSync(join(root, path), 'utf8').replace(/shared-[\w-]+(?=\.cjs)/g, 'shared');
  return printer.printFile(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
}

function flagLine({ flags, argChoices, defaultValue, envVar }: Option): string {
  const notes = [
    argChoices && `one of ${argChoices.join(', ')}`,
    defaultValue !== undefined && `default ${defaultValue}`,
    envVar && `or $${envVar}`,
  ];
  return `  ${[flags, ...notes].filter(Boolean).join('; ')}`;
}

function commandLines(command: Command, parents: string[] = []): string[] {
  const path = [...parents, command.name()];
  return [
    [...path, command.usage()].join(' '),
    ...command.options.map(flagLine),
    ...command.commands.flatMap((child) => commandLines(child, path)),
  ];
}

async function writeReport(path: string): Promise<void> {
  const chunks = readdirSync(join(root, 'dist/chunks')).filter((file) => file.endsWith('.d.cts'));
  const shared = chunks.map((file) => declarations(`dist/chunks/${file}`)).sort();
  const report = [
    INTRODUCTION,
    section('Subpaths', 'text', Object.keys(manifest.exports).join('\n')),
    ...Object.keys(subpaths).map((name) => {
      const specifier = name === 'index' ? manifest.name : `${manifest.name}/${name}`;
      return section(specifier, 'ts', declarations(`dist/${name}.d.mts`));
    }),
    section('Types that the subpaths share', 'ts', shared.join('\n')),
    section('The command', 'text', commandLines(program(process)).join('\n')),
    section('What `replay --json` prints', 'ts', declarations('packages/cli/src/replay/report.ts')),
  ];
  writeFileSync(
    path,
    await format(report.join('\n\n'), { ...(await resolveConfig(REPORT)), filepath: REPORT }),
  );
}

writeReport(process.argv[2] ?? REPORT).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
