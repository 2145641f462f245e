import { Command } from 'commander';
import { warningsOf } from 'rate-limiter-core/internal';
import { readWithWarnings } from 'rate-limiter-rules/internal';
import { namedRules } from '../named-rules';
import { counted } from '../numbers';
import { type Io, printable } from '../terminal';
import { listSentences, sentenceOf } from './sentence';

const EXAMPLES = `
Example:
  $ rate-limiter check limits.yaml

A file with a fault gives its line and column, and exit code 1. A rule that is
valid but probably not what was meant gives a warning, and exit code 0.`;

export function checkCommand(io: Io): Command {
  return new Command('check')
    .description('validate a rules file, and explain each rule')
    .argument('<file>', 'a YAML or JSON rules file')
    .addHelpText('after', EXAMPLES)
    .action((file: string) => {
      const policy = readWithWarnings(file);
      const rules = namedRules(policy);
      const warnings = [...(policy.warnings ?? []), ...rules.flatMap((rule) => warningsOf(rule))];
      const paragraphs = [
        `${file} is valid, with ${rules.length === 0 ? 'no rules: it limits nothing' : counted(rules.length, 'rule')}.`,
        ...rules.map((rule) => `${rule.name} (${rule.algorithm}): ${sentenceOf(rule)}`),
        ...listSentences(policy),
        ...warnings.map(({ code, message }) => `Warning ${code}: ${message}`),
      ];
      io.stdout.write(`${paragraphs.map(printable).join('\n\n')}\n`);
    });
}
