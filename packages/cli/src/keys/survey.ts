import { ALGORITHM_NAMES, traitsOf } from 'rate-limiter-core/algorithms';
import { isMarkerRule } from 'rate-limiter-core/kernel';
import { ruleListSchema } from 'rate-limiter-core/rules';
import { Failure } from '../failure';
import type { NamedRule } from '../named-rules';
import type { Connection } from './connection';
import { type Shape, shapeOf } from './subject';

/** What the stored keys tell of a rule. */
interface Sighting {
  /** The true name and algorithm, with a made-up limit and window. That is enough to reset, block and list. */
  readonly rule: NamedRule;
  readonly shapes: Set<Shape>;
  /** Those of the wanted keys that it holds. */
  readonly held: Set<string>;
}

const MOST_RULES = 1000;

function sightingOf(name: string, algorithm: NamedRule['algorithm'], connection: Connection): Sighting {
  const window = traitsOf(algorithm).followsCalendar ? 'day' : '1m';
  const rule = ruleListSchema.safeParse([{ name, algorithm, limit: 1e12, window }]).data?.[0];
  if (rule !== undefined) return { rule: { ...rule, name }, shapes: new Set(), held: new Set() };
  throw new Failure(
    `${connection.name} holds a rule whose name cannot be used: "${name.slice(0, 60)}". Name the others with --rule.`,
  );
}

/** Finds the rules of an app that has no rules file. With no `names`, all of them. */
export async function survey(
  connection: Connection,
  names: readonly string[],
  wantedKeys: readonly string[],
): Promise<Sighting[]> {
  const sightings = new Map<string, Sighting>();
  for await (const page of connection.storedKeys()) {
    for (const { rule: name, key, ...stored } of page) {
      const algorithm = ALGORITHM_NAMES.find((known) => known === stored.algorithm);
      if (algorithm === undefined || isMarkerRule(name) || (names.length > 0 && !names.includes(name)))
        continue;
      const id = `${name} ${algorithm}`;
      const sighting = sightings.get(id) ?? sightingOf(name, algorithm, connection);
      if (sightings.set(id, sighting).size > MOST_RULES) {
        throw new Failure(
          `${connection.name} holds more than 1,000 rules ${connection.scope}. Name some with --rule.`,
        );
      }
      sighting.shapes.add(shapeOf(key));
      if (wantedKeys.includes(key)) sighting.held.add(key);
    }
  }
  return [...sightings.keys()].sort().map((id) => sightings.get(id)!);
}
