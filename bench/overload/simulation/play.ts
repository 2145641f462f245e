import type { Incident, Scenario } from './scenario';
import { type Call, type Handler, Simulation, type Source } from './simulation';

const FAVOURED_SHARE = 0.45;
const POLITE_CLIENTS = 9;
const PAUSE_GAP_MS = 1500;
const SLOW_ROUTE_FACTOR = 10;

export interface Run {
  readonly simulation: Simulation;
  readonly main: Handler;
  readonly favoured: Source;
}

/** What one scenario showed. A measure that does not apply to it is missing. */
export interface Outcome {
  /** If 99% were answered in time without the option: how many points fewer were with it. */
  harm?: number;
  /** In the second half of the overload: the answers in time, as a share of the capacity. */
  ofCapacity?: number;
  /** In that half: the share of the polite or high-priority requests that were answered in time. */
  favoured?: number;
  /** The time from the end of the overload or hang to the last refusal, as a share of 2 s or three latencies. */
  recovery?: number;
}

function slownessAt(nowMs: number, { kind, atMs, forMs, size }: Incident): number {
  const progress = (nowMs - atMs) / forMs;
  if (kind === 'slowdown') return progress >= 0 && progress < 1 ? size : 1;
  return kind === 'gradual slowdown' ? 1 + (size - 1) * Math.min(1, Math.max(0, progress)) : 1;
}

function schedule(simulation: Simulation, scenario: Scenario, incident: Incident, source: Source): void {
  const { loop } = simulation;
  const { kind, atMs, forMs, size } = incident;
  const oneClient = { ...source, key: (): string => 'page' };
  if (kind === 'burst')
    for (let i = 0; i < size; i++) simulation.burst(1, atMs + (i * forMs) / size, oneClient);
  if (kind === 'surge') simulation.offer((size - 1) * scenario.perSecond, atMs, atMs + forMs, source);
  if (kind === 'pauses')
    for (let i = 0; i < size; i++) loop.at(atMs + i * PAUSE_GAP_MS, () => loop.useCpu(forMs));
  if (kind === 'hang') loop.at(atMs, () => (simulation.hangsUntilMs = atMs + forMs));
  if (kind === 'stolen CPU') {
    loop.at(atMs, () => (loop.slowness = size));
    loop.at(atMs + forMs, () => (loop.slowness = 1));
  }
}

export function setUp(scenario: Scenario, guarded: boolean): Run {
  const { kind, latencyMs, shape, timeoutMs, retries, newConnections, otherRoutes, fromMs, toMs, endMs } =
    scenario;
  const simulation = Object.assign(new Simulation(scenario.seed), { guarded, readMs: scenario.readMs });
  const incidents: Incident[] = [...scenario.incidents];
  if (kind === 'hang') incidents.push({ kind, atMs: fromMs, forMs: toMs - fromMs, size: 1 });
  const latencyAt = (nowMs: number): number =>
    incidents.reduce((ms, each) => ms * slownessAt(nowMs, each), latencyMs);
  const [query, render] = [
    simulation.pool(scenario.poolSize, latencyAt, shape),
    simulation.cpu(scenario.cpuAfterMs),
  ];
  const main: Handler = (end, call) => {
    simulation.loop.useCpu(scenario.cpuBeforeMs);
    query(() => render(end, call), call);
  };
  const oneOf = (count: number, name: string) => (): string =>
    `${name} ${Math.floor(simulation.random() * count)}`;
  const client = { key: oneOf(scenario.clients, 'client'), timeoutMs, retries, newConnections };
  const cached: Handler = (end) => void simulation.loop.after(0.5, end);
  const slow = simulation.pool(Infinity, SLOW_ROUTE_FACTOR * latencyMs, 'uniform');
  const streams: Handler = (end, call) => void ((call.streams = true), simulation.loop.after(20_000, end));
  const offer = (perSecond: number, startMs: number, stopMs: number, own: Partial<Source> = {}): void => {
    const source = { ...client, ...own };
    simulation.offer(perSecond, startMs, stopMs, { ...source, handler: main });
    simulation.offer(perSecond * otherRoutes.cached, startMs, stopMs, { ...source, handler: cached });
    const patient = { ...source, timeoutMs: timeoutMs + 2 * SLOW_ROUTE_FACTOR * latencyMs, handler: slow };
    simulation.offer(perSecond * otherRoutes.slow, startMs, stopMs, patient);
    simulation.offer(perSecond * otherRoutes.streams, startMs, stopMs, { key: source.key, handler: streams });
  };

  const favoured: Source = {
    ...client,
    handler: main,
    ...(scenario.favoured === 'high' ? { priority: 'high' } : { key: oneOf(POLITE_CLIENTS, 'polite') }),
  };
  if (kind !== 'overload') offer(scenario.perSecond, 0, endMs);
  else {
    const favouredPerSecond = scenario.favoured === 'nobody' ? 0 : FAVOURED_SHARE * scenario.capacity;
    const greedy = scenario.favoured === 'polite' ? { key: (): string => 'greedy' } : {};
    offer(scenario.perSecond, 0, fromMs);
    offer(scenario.overloadPerSecond - favouredPerSecond, fromMs, toMs, greedy);
    simulation.offer(favouredPerSecond, fromMs, toMs, favoured);
    offer(scenario.perSecond, toMs, endMs);
  }
  for (const incident of incidents) schedule(simulation, scenario, incident, { ...client, handler: main });
  return { simulation, main, favoured };
}

function play(scenario: Scenario, guarded: boolean): Run {
  const run = setUp(scenario, guarded);
  run.simulation.runUntil(
    scenario.endMs + Math.max(20_000, scenario.timeoutMs + 20 * scenario.latencyMs) + 5000,
  );
  return run;
}

/** A retry that succeeds does not make up for the first attempt. */
function shareInTime(calls: readonly Call[]): number {
  const first = calls.filter(({ attempt }) => attempt === 0);
  return first.filter(({ status }) => status === 200).length / first.length;
}

export function outcomeOf(scenario: Scenario): Outcome {
  const { kind, fromMs, toMs, latencyMs } = scenario;
  if (kind === 'ordinary') {
    const unguarded = shareInTime(play(scenario, false).simulation.calls);
    return unguarded < 0.99
      ? {}
      : { harm: 100 * (unguarded - shareInTime(play(scenario, true).simulation.calls)) };
  }
  const { simulation, main, favoured } = play(scenario, true);
  const lastRefusalMs = simulation.calls.reduce(
    (last, call) => (call.status === 503 ? Math.max(last, call.sentMs + call.latencyMs!) : last),
    toMs,
  );
  const outcome: Outcome = { recovery: (lastRefusalMs - toMs) / Math.max(2000, 3 * latencyMs) };
  if (kind === 'hang') return outcome;
  const halfMs = (fromMs + toMs) / 2;
  const isInHalf = (atMs: number): boolean => atMs >= halfMs && atMs < toMs;
  const good = simulation.calls.filter(
    (call) => call.source.handler === main && call.status === 200 && isInHalf(call.sentMs + call.latencyMs!),
  );
  outcome.ofCapacity = (1000 * good.length) / (toMs - halfMs) / scenario.capacity;
  if (scenario.favoured !== 'nobody')
    outcome.favoured = shareInTime(
      simulation.calls.filter((call) => call.source === favoured && isInHalf(call.sentMs)),
    );
  return outcome;
}
