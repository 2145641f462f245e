import { Command } from 'commander';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { namedRules } from '../named-rules';
import { counted } from '../numbers';
import { type Io, printable } from '../terminal';
import { listSentences, sentenceOf } from './sentence';

const EXAMPLES = `
Example:
  $ rate-limiter check limits.yaml

A file with a fault gives its line and column, and exit code 1.`;

export function checkCommand(io: Io): Command {
  return new Command('check')
    .description('validate a rules file, and explain each rule')
    .argument('<file>', 'a YAML or JSON rules file')
    .addHelpText('after', EXAMPLES)
    .action((file: string) => {
      const policy = readRulesFile(file);
      const rules = namedRules(policy);
      const paragraphs = [
        `${file} is valid, with ${rules.length === 0 ? 'no rules: it limits nothing' : counted(rules.length, 'rule')}.`,
        ...rules.map((rule) => `${rule.name} (${rule.algorithm}): ${sentenceOf(rule)}`),
        ...listSentences(policy),
      ];
      io.stdout.write(`${paragraphs.map(printable).join('\n\n')}\n`);
    });
}
