import { ALGORITHM_NAMES, ruleListSchema } from 'rate-limiter-core/internal';
import { Failure } from '../failure';
import type { NamedRule } from '../named-rules';
import { type Client, redisFault } from './connect';
import { type Shape, shapeOf } from './subject';

/** What the names of Redis keys tell of a rule. */
interface Sighting {
  /** The true name and algorithm, with a made-up limit and window. That is enough to reset, block and list. */
  readonly rule: NamedRule;
  readonly shapes: Set<Shape>;
  /** Those of the wanted keys that it holds. */
  readonly held: Set<string>;
}

const MOST_RULES = 1000;
/** Format 1 of docs/redis.md, after the prefix. */
const NAME = new RegExp(`^\\{([^}]+)\\}:(${ALGORITHM_NAMES.join('|')}):([^:]+)`);

function unescaped(text: string): string {
  return text.replace(/%(25|3A|7B|7D)/g, decodeURIComponent);
}

async function* namesUnder(client: Client, start: string): AsyncGenerator<string[]> {
  const pattern = `${start.replace(/[*?[\]\\]/g, '\\$&')}*`;
  for (const node of 'nodes' in client ? client.nodes('master') : [client]) {
    let cursor = '0';
    do {
      const [next, names] = await node.scan(cursor, 'MATCH', pattern, 'COUNT', 2000).catch(redisFault);
      yield names.map((name) => name.slice(start.length));
      cursor = next;
    } while (cursor !== '0');
  }
}

function sightingOf(name: string, algorithm: string): Sighting {
  const window = algorithm === 'calendar-window' ? 'day' : '1m';
  const rule = ruleListSchema.safeParse([{ name, algorithm, limit: 1e12, window }]).data?.[0];
  if (rule !== undefined) return { rule: { ...rule, name }, shapes: new Set(), held: new Set() };
  throw new Failure(
    `Redis holds a rule whose name cannot be used: "${name.slice(0, 60)}". Name the others with --rule.`,
  );
}

/** Finds the rules of an app that has no rules file. With no `names`, all of them. */
export async function survey(
  client: Client,
  prefix: string,
  names: readonly string[],
  wantedKeys: readonly string[],
): Promise<Sighting[]> {
  const sightings = new Map<string, Sighting>();
  for await (const page of namesUnder(client, `${prefix}v1:`)) {
    for (const each of page) {
      const [, tag, algorithm = '', escapedName = ''] = NAME.exec(each) ?? [];
      const name = unescaped(escapedName);
      if (tag === undefined || (names.length > 0 && !names.includes(name))) continue;
      const id = `${name} ${algorithm}`;
      const sighting = sightings.get(id) ?? sightingOf(name, algorithm);
      if (sightings.set(id, sighting).size > MOST_RULES) {
        throw new Failure('Redis holds more than 1,000 rules under this prefix. Name some with --rule.');
      }
      const key = tag === '%' ? '' : unescaped(tag);
      sighting.shapes.add(shapeOf(key));
      if (wantedKeys.includes(key)) sighting.held.add(key);
    }
  }
  return [...sightings.keys()].sort().map((id) => sightings.get(id)!);
}
