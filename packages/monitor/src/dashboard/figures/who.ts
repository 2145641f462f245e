import { FALLBACK_MARK, partsOfKey, type RuleInfo } from 'rate-limiter-limiter/admin';
import type { CounterId, Sighting } from './types';

/** The value of each header or attribute that a rule counts by. An address is no part of it. */
type Identity = Map<string, string>;

/** Requests that nothing tells apart. */
export interface SeenClient {
  label: string | null;
  readonly identity: Identity;
  readonly sightings: Sighting[];
}

/** Who was seen on one counter. */
export interface Users {
  /** The name of all of them, if they have the same one. */
  readonly label: string | null;
  readonly shared: boolean;
  readonly clients: readonly SeenClient[];
  readonly more: boolean;
}

const MOST_USERS = 5;
/** A look-up holds up the process, so it sorts at most this many sightings into clients. */
export const MOST_COMPARED = 1000;

export function conflict(a: Identity, b: Identity): boolean {
  return [...a].some(([part, value]) => (b.get(part) ?? value) !== value);
}

function isSameClient(client: SeenClient, label: string | null, identity: Identity): boolean {
  if (conflict(client.identity, identity)) return false;
  const hasCommonKey = [...identity].some(([part, value]) => value !== '' && client.identity.has(part));
  if (client.label !== label) return hasCommonKey && (client.label === null || label === null);
  return hasCommonKey || label !== null || client.identity.size === identity.size;
}

/** Tells clients apart by their labels, and by the keys that the rules gave their requests. */
export class Who {
  private readonly parts = new Map<string, readonly string[]>();

  constructor(rules: readonly RuleInfo[]) {
    // Two functions count by the same thing only if they are the same function.
    const functions: unknown[] = rules.flatMap(({ definition }) => definition.key);
    for (const { name, definition } of rules) {
      const parts = [definition.key ?? 'ip'].flat();
      this.parts.set(
        name,
        parts.map((part) => (typeof part === 'string' ? part : `function:${functions.indexOf(part)}`)),
      );
    }
  }

  /** The same for rules that count by the same thing. */
  kindOf(rule: string): string {
    return this.parts.get(rule)?.join() ?? `rule:${rule}`;
  }

  /** Whether the requests had this key, under any rule of its kind. */
  isIn({ counters }: Sighting, { rule, key }: CounterId): boolean {
    return counters.some(
      (each) => each.key === key && (each.rule === rule || this.kindOf(each.rule) === this.kindOf(rule)),
    );
  }

  isAddress({ rule, key }: CounterId): boolean {
    return key.startsWith(FALLBACK_MARK) || this.kindOf(rule) === 'ip';
  }

  identityOf(counters: readonly CounterId[]): Identity {
    const identity: Identity = new Map();
    for (const { rule, key } of counters) {
      const parts = this.parts.get(rule) ?? [];
      const values = parts.length > 1 ? partsOfKey(key) : [key];
      // A combined key that is hashed whole does not show its parts.
      if (values.length !== parts.length) continue;
      for (const [i, part] of parts.entries()) {
        // Beside other parts, a function mostly gives what was asked for, such as a route.
        if (part === 'ip' || part === 'global' || (parts.length > 1 && part.startsWith('function:')))
          continue;
        identity.set(part, values[i]!.startsWith(FALLBACK_MARK) ? '' : values[i]!);
      }
    }
    return identity;
  }

  /** The first `most` clients of these sightings. */
  clientsIn(sightings: readonly Sighting[], most: number): { clients: SeenClient[]; more: boolean } {
    const clients: SeenClient[] = [];
    let more = false;
    for (const sighting of sightings.slice(0, MOST_COMPARED)) {
      const { label } = sighting;
      const identity = this.identityOf(sighting.counters);
      const client = clients.find((each) => isSameClient(each, label, identity));
      if (client !== undefined) {
        client.label ??= label;
        client.sightings.push(sighting);
        for (const [part, value] of identity) client.identity.set(part, value);
      } else if (clients.length < most) clients.push({ label, identity, sightings: [sighting] });
      else more = true;
    }
    return { clients, more };
  }

  /** Gives the function that tells who was seen on each of these counters. */
  usersOf(counters: readonly CounterId[], sightings: readonly Sighting[]): (counter: CounterId) => Users {
    const byKey = new Map(counters.map(({ key }) => [key, [] as Sighting[]]));
    for (const sighting of sightings)
      for (const { key } of sighting.counters) {
        const own = byKey.get(key);
        if (own !== undefined && own.at(-1) !== sighting) own.push(sighting);
      }
    return (counter) => {
      const own = (byKey.get(counter.key) ?? []).filter((each) => this.isIn(each, counter));
      const { clients, more } = this.clientsIn(own, MOST_USERS);
      const labels = new Set((more || own.length > MOST_COMPARED ? own : clients).map(({ label }) => label));
      return {
        label: labels.size === 1 ? clients[0]!.label : null,
        shared: clients.length > 1 || labels.size > 1,
        clients,
        more,
      };
    };
  }
}
