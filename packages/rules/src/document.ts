import { types } from 'node:util';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type YAMLMap,
} from 'yaml';
import { type RateLimiterError, toError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/options';
import { withoutJsonComments } from './comments';
import { fileError } from './fault';
import { parseYaml } from './parse';
import { STRAY_SPACE } from './pasted-text';
import { unescapeVariables, variableAdvice } from './variables';

const MAX_ALIASES = 5000;
/** How many values aliases may add to those that are written out. */
const MAX_ALIASED_VALUES = 100_000;

export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((parent, step) => (parent as Record<PropertyKey, unknown> | undefined)?.[step], root);
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

/** A file's text as YAML, of which JSON is a subset. It knows the line of each value. */
export class RulesDocument {
  readonly data: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;
  /** The values under each anchor: infinite while it is still open, since an alias there is a loop. */
  private readonly anchorSizes = new Map<string, number>();
  private aliases = 0;
  private aliasedValues = 0;

  constructor(
    private readonly file: string,
    text: string,
  ) {
    // The library does not take a lone CR for a line end.
    const source = withoutJsonComments(text.replace(/\r\n?/g, '\n'));
    this.document = parseYaml(source, this.lines, (offset, message) => {
      // Between brackets, the braces of a variable are a syntax error.
      const opening = source.lastIndexOf('${', offset);
      const atVariable = opening >= 0 && offset - opening <= 2;
      return this.errorAt(
        offset,
        (atVariable ? variableAdvice(source.slice(opening)) : undefined) ?? message,
      );
    });
    this.check(this.document.contents);
    try {
      // The library's alias limit would refuse 101 rules that share one anchor; `check` has bounded them.
      this.data = this.document.toJS({ maxAliasCount: -1 });
    } catch (cause) {
      throw fileError(file, `${toError(cause).message}.`, { cause });
    }
  }

  errorIn(path: readonly PropertyKey[], message: string, option?: string): RateLimiterError {
    return fileError(this.placeOf(path), message, { option });
  }

  /** `FILE:LINE:COLUMN` of the field that `path` leads to or, if that is missing, of its parent. */
  placeOf(path: readonly PropertyKey[]): string {
    let node: unknown = this.document.contents;
    let offset = startOf(node);
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      if (isMap(node)) {
        const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
        offset = startOf(pair?.key) ?? offset;
        node = pair?.value;
      } else {
        node = isSeq(node) ? node.items[step as number] : undefined;
        offset = startOf(node) ?? offset;
      }
    }
    return this.placeAt(offset);
  }

  private placeAt(offset: number | undefined): string {
    const { line, col } = this.lines.linePos(offset ?? 0);
    return `${this.file}:${line}:${col}`;
  }

  private errorAt(offset: number | undefined, message: string, option?: string): RateLimiterError {
    return fileError(this.placeAt(offset), message, { option });
  }

  /** Refuses what the validator could not see afterwards. Returns how many values `node` expands to. */
  private check(node: unknown, field?: string): number {
    if (!isNode(node)) return 1;
    if (isAlias(node)) return this.checkAlias(node, node.source);
    if (node.anchor) this.anchorSizes.set(node.anchor, Infinity);
    // YAML 1.1 reads a date as UTC, which in the rule's time zone may be another day.
    if (isScalar(node) && types.isDate(node.value)) node.value = node.source;
    // Editors have variables of their own, and we never read that field.
    if (isScalar(node) && typeof node.value === 'string' && field !== '$schema') {
      const advice = variableAdvice(node.value);
      if (advice !== undefined) throw this.errorAt(startOf(node), advice, field);
      node.value = unescapeVariables(node.value);
    }
    // YAML takes it for a letter, so a table's plan or an attribute would silently get another name.
    if (isScalar(node) && node.type === 'PLAIN' && STRAY_SPACE.test(node.source ?? ''))
      throw this.errorAt(startOf(node), 'Put this text in quotes if its special space is meant.', field);
    let size = 1;
    if (isMap(node)) size += this.checkMap(node);
    else if (isSeq(node)) for (const item of node.items) size += this.check(item, field);
    else if (
      isScalar(node) &&
      typeof node.value === 'number' &&
      /^[1-9]\d{0,2}\.\d{3}$/.test(node.source ?? '')
    ) {
      const message = `"${field}" is ambiguous: write ${node.source!.replace('.', '')} or ${node.value}; got ${node.source}.`;
      throw this.errorAt(startOf(node), message, field);
    }
    if (node.anchor) this.anchorSizes.set(node.anchor, size);
    return size;
  }

  private checkMap({ items }: YAMLMap): number {
    const offsets = new Map<string, number>();
    let size = 0;
    for (const { key, value } of items) {
      const field = String(isScalar(key) ? key.source : key);
      const earlier = offsets.get(field);
      if (earlier !== undefined) {
        const message =
          `${show(field)} is already set on line ${this.lines.linePos(earlier).line}. ` +
          'Remove one, or start a new rule with "- ".';
        throw this.errorAt(startOf(key), message, field);
      }
      if (field === '<<' && isScalar(key) && key.type === 'PLAIN' && isScalar(value))
        throw this.errorAt(startOf(key), '"<<" takes an alias, such as *base. Is the * missing?');
      offsets.set(field, startOf(key) ?? 0);
      size += this.check(key) + this.check(value, field);
    }
    return size;
  }

  private checkAlias(alias: Node, anchor: string): number {
    const size = this.anchorSizes.get(anchor);
    if (size === undefined) {
      const message = `There is no anchor ${show(anchor)} above. Put text that starts with * in quotes.`;
      throw this.errorAt(startOf(alias), message);
    }
    this.aliasedValues += size;
    if (++this.aliases > MAX_ALIASES || this.aliasedValues > MAX_ALIASED_VALUES) {
      const message =
        `The aliases expand too far: at most ${MAX_ALIASES.toLocaleString('en-US')} may stand for ` +
        `${MAX_ALIASED_VALUES.toLocaleString('en-US')} values in all, and none may contain itself.`;
      throw this.errorAt(startOf(alias), message);
    }
    return size;
  }
}
