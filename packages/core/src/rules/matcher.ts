import { textOf } from '../keys/text';
import type { RequestContext } from '../keys/request-context';
import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import type { Attrs } from '../types';
import { compilePattern, readingsOf } from './path';
import type { ParsedRule } from './schema';

interface Entry<R> {
  readonly rule: R;
  readonly order: number;
  readonly fits: (context: RequestContext, readings: readonly string[]) => MaybePromise<unknown>;
}

type AttrValue = string | null;

/** Rules are filed by path segment and then by one attribute, so a request meets only those that may fit. */
class Node<R> {
  readonly children = new Map<string | null, Node<R>>();
  readonly entries: Entry<R>[] = [];
  readonly byAttr = new Map<string, Map<AttrValue, Entry<R>[]>>();
}

function obtain<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}

/** As text, since a file's `2` and a header's `'2'` mean the same. */
function attrValue(value: Attrs[string]): AttrValue {
  return value === undefined || value === null || value === '' ? null : (textOf(value) ?? '[object Object]');
}

/** Whether a rule is for this client, whatever the path and method. Only a function can tell for itself. */
export async function matchesClient(
  { match = {} }: Pick<ParsedRule, 'match'>,
  { request, attrs }: RequestContext,
): Promise<boolean> {
  if (typeof match === 'function') return Boolean(await match(request, attrs));
  return Object.entries(match.attrs ?? {}).every(([name, values]) =>
    [values].flat().map(attrValue).includes(attrValue(attrs[name])),
  );
}

export class Matcher<R extends { readonly definition: Pick<ParsedRule, 'match'> }> {
  private readonly root = new Node<R>();
  private readsPaths = false;

  constructor(rules: readonly R[]) {
    rules.forEach((rule, order) => this.file(rule, order));
  }

  /** The rules that apply to a request, in their given order. */
  select(context: RequestContext): MaybePromise<R[]> {
    const readings: string[] = [];
    if (this.readsPaths)
      for (const path of context.reader.paths(context.request)) readings.push(...readingsOf(path));
    const found: Entry<R>[] = [];
    this.collect(this.root, context.attrs, found);
    for (const reading of readings) this.descend(this.root, reading, 1, context.attrs, found);
    const entries = found.length > 1 ? [...new Set(found)].sort((a, b) => a.order - b.order) : found;
    return after(
      mapAll(entries, (entry) => entry.fits(context, readings)),
      (fits) => entries.filter((_, i) => fits[i]).map((entry) => entry.rule),
    );
  }

  private descend(node: Node<R>, path: string, start: number, attrs: Attrs, found: Entry<R>[]): void {
    if (start >= path.length || node.children.size === 0) return;
    const slash = path.indexOf('/', start);
    const end = slash < 0 ? path.length : slash;
    for (const child of [node.children.get(path.slice(start, end)), node.children.get(null)]) {
      if (child === undefined) continue;
      this.collect(child, attrs, found);
      this.descend(child, path, end + 1, attrs, found);
    }
  }

  private collect(node: Node<R>, attrs: Attrs, found: Entry<R>[]): void {
    for (const entry of node.entries) found.push(entry);
    for (const [name, byValue] of node.byAttr) found.push(...(byValue.get(attrValue(attrs[name])) ?? []));
  }

  private file(rule: R, order: number): void {
    const { match = {} } = rule.definition;
    if (typeof match === 'function') {
      this.root.entries.push({
        rule,
        order,
        fits: (context) => adopt(match(context.request, context.attrs)),
      });
      return;
    }
    const methods = match.method === undefined ? undefined : new Set([match.method].flat());
    if (methods?.has('GET')) methods.add('HEAD');
    const patterns = match.path === undefined ? undefined : [match.path].flat().map(compilePattern);
    const attrs = Object.entries(match.attrs ?? {}).map(
      ([name, values]) => [name, new Set([values].flat().map(attrValue))] as const,
    );
    const fits = (context: RequestContext, readings: readonly string[]): boolean =>
      (methods?.has(context.reader.method(context.request)) ?? true) &&
      attrs.every(([name, values]) => values.has(attrValue(context.attrs[name]))) &&
      (patterns?.some(({ regexp }) => readings.some((reading) => regexp.test(reading))) ?? true);

    const entry = { rule, order, fits };
    this.readsPaths ||= patterns !== undefined;
    for (const { segments } of patterns ?? [{ segments: [] }]) {
      let node = this.root;
      for (const segment of segments) node = obtain(node.children, segment, () => new Node<R>());
      if (attrs[0] === undefined) {
        node.entries.push(entry);
      } else {
        const byValue = obtain(node.byAttr, attrs[0][0], () => new Map<AttrValue, Entry<R>[]>());
        for (const value of attrs[0][1]) obtain(byValue, value, (): Entry<R>[] => []).push(entry);
      }
    }
  }
}
