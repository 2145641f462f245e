import { Command } from 'commander';
import { sentenceOf } from 'rate-limiter-report';
import { anyOf, counted, formatCount } from 'rate-limiter-report/format';
import { readRulesFile } from 'rate-limiter-rules/internal';
import { namedRules, type RulesFile } from '../named-rules';
import { type Io, printable } from '../terminal';

const EXAMPLES = `
Example:
  $ rate-limiter check limits.yaml

A file with a fault gives its line and column, and exit code 1.`;

const MOST_LISTED = 10;

function addresses(ranges: readonly string[]): string {
  const more = ranges.length - MOST_LISTED;
  return anyOf(more > 0 ? [...ranges.slice(0, MOST_LISTED), `${formatCount(more)} more`] : ranges);
}

/** A sentence for each address list that is not empty. */
function listSentences({ deny = [], exempt = [] }: RulesFile): string[] {
  const unlessDenied = deny.length > 0 ? ', unless they are denied' : '';
  return [
    ...(deny.length > 0 ? [`Requests from ${addresses(deny)} are always denied, with status 403.`] : []),
    ...(exempt.length > 0 ? [`Requests from ${addresses(exempt)} are never limited${unlessDenied}.`] : []),
  ];
}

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
