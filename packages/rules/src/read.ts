import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { RateLimiterError, toError } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { faultOf, parseWithMessages } from 'rate-limiter-core/options';
import { ruleShape } from 'rate-limiter-core/rules';
import { RulesDocument } from './document';
import { checkDurationUnits } from './duration-units';
import { fileError } from './fault';
import { fileSchema, versionSchema } from './format';
import { pasteFault } from './pasted-text';

const MAX_BYTES = 1024 * 1024;
const SHAPE_ADVICE = 'It must hold a top-level "rules" list, such as rules: [{ limit: 100, window: 1m }].';
const SINGLE_RULE_ADVICE =
  'Even a single rule goes in a list. Write "rules:" and, on the lines below it, the rule\'s fields with "- " ' +
  'before the first, or write rules: [{ limit: 100, window: 1m }]. In JSON, write {"rules": [{ ... }]}.';
const UNREADABLE: Record<string, string> = {
  ENOENT: 'There is no such file. A relative path starts at the working directory.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8 text. Save it as UTF-8.',
};

const anyFormat = z.looseObject({ version: versionSchema });

export function readText(path: string): string {
  try {
    // Before opening it, since a pipe or a device could be read for ever.
    const stats = statSync(path);
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? 'a directory' : 'not a regular file';
      throw fileError(path, `This is ${kind}. Give the path of a YAML or JSON file.`);
    }
    if (stats.size > MAX_BYTES) {
      throw fileError(
        path,
        `A rules file may be at most 1 MB; this one has ${stats.size.toLocaleString('en-US')} bytes.`,
      );
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (cause) {
    if (cause instanceof RateLimiterError) throw cause;
    const { code = '', message } = toError(cause) as NodeJS.ErrnoException;
    throw fileError(path, UNREADABLE[code] ?? `The file cannot be read (${message}).`, { cause });
  }
}

function check<T>(schema: z.ZodMiniType<T>, document: RulesDocument): T {
  const result = parseWithMessages(schema, document.data);
  if (result.success) return result.data;
  const { path, error } = faultOf(result.error, document.data);
  throw document.errorIn(path, error.message, error.option);
}

function isRule(value: unknown): boolean {
  return typeof value === 'object' && Object.keys(value ?? {}).some((name) => Object.hasOwn(ruleShape, name));
}

function policyOf(path: string, text: string): Policy {
  const document = new RulesDocument(path, text);
  const { data } = document;
  if (data === null) throw fileError(path, `The file is empty. ${SHAPE_ADVICE}`);
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw document.errorIn([], `The file has no "rules:" line. ${SHAPE_ADVICE}`, 'rules');
  }
  // The version first: another format's fields are not typos.
  check(anyFormat, document);
  if (!('rules' in data) && isRule(data))
    throw document.errorIn([], `The file has no "rules:" list. ${SINGLE_RULE_ADVICE}`, 'rules');
  if ('rules' in data && isRule(data.rules))
    throw document.errorIn(['rules'], `"rules" must be a list of rules. ${SINGLE_RULE_ADVICE}`, 'rules');
  const { rules, exempt, deny } = check(fileSchema, document);
  rules.forEach((rule, i) => checkDurationUnits(document, rule, i));
  return { rules, exempt, deny };
}

/** The checked content of a YAML or JSON file, or an INVALID_RULES_FILE error that says where and why. */
export function readRulesFile(path: string): Policy {
  return parseRules(path, readText(path));
}

/** As `readRulesFile`, for a file's text. `path` only names it in errors. */
export function parseRules(path: string, text: string): Policy {
  try {
    return policyOf(path, text);
  } catch (error) {
    throw pasteFault(path, text, toError(error)) ?? error;
  }
}
