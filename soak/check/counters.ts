import { type Exchange, type Rule, SHED_PATH, type SoakRecord } from '../record';

/** The requests that one rule counts under one key, in the order of sending. */
export interface Counter {
  readonly rule: Rule;
  readonly name: string;
  readonly requests: Exchange[];
}

export function countersOf(record: SoakRecord, rule: Rule): Counter[] {
  const counters = new Map<string, Counter>();
  const requests = record.request.filter(({ path }) => path === rule.match.path);
  for (const request of requests.sort((a, b) => a.sentMs - b.sentMs)) {
    const name = `${rule.name}/${rule.key === 'global' ? 'global' : request.client}`;
    if (!counters.has(name)) counters.set(name, { rule, name, requests: [] });
    counters.get(name)!.requests.push(request);
  }
  return [...counters.values()];
}

/** The handler's only statuses. A client that hung up may have been admitted too, but cannot know. */
export function wasAdmitted({ outcome }: Exchange): boolean {
  return outcome === 200 || outcome === 401;
}

export function wasShed({ outcome, path }: Exchange): boolean {
  return outcome === 503 && path === SHED_PATH;
}

export function chargedOf({ rule, requests }: Counter): Exchange[] {
  return requests.filter(rule.count === 'failed' ? ({ outcome }): boolean => outcome === 401 : wasAdmitted);
}
