import assert from 'node:assert/strict';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Cluster, Redis } from 'ioredis';
import { REDIS_CONTENDERS, type RedisSetup } from '../contenders/redis';
import { addresses } from '../harness/addresses';
import { cpuUs } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

const TURN_MS = 250;
const FLOOD_TURN_MS = 2500;
/** A flood arrives by socket, so the event loop turns now and then even if every answer is local. */
const CALLS_PER_TURN = 16;

await serve<RedisSetup>(async ({ limiter, ports, inFlight, keys, flood, fill }) => {
  const nodes = ports.map((port) => ({ host: '127.0.0.1', port }));
  const observers = nodes.map((node) => new Redis(node));
  const client = nodes.length > 1 ? new Cluster(nodes) : new Redis(nodes[0]!);
  await client.ping();
  const hit = await REDIS_CONTENDERS[limiter](client, flood ? 1 : 1e9);
  const clients = addresses(keys);

  async function info(...fields: string[]): Promise<number> {
    const texts = await Promise.all(observers.map((observer) => observer.info('all')));
    const values = texts.flatMap((text) =>
      fields.map((field) => new RegExp(`^${field}([\\d.]+)`, 'm').exec(text)?.[1]),
    );
    return values.reduce((sum, value) => sum + Number(value ?? 0), 0);
  }

  let sent = 0;
  async function run(goOn: () => boolean): Promise<void> {
    const worker = async (): Promise<void> => {
      for (let calls = 1; goOn(); calls++) {
        assert.equal(await hit(clients[sent++ % keys]!), !flood);
        if (flood && calls % CALLS_PER_TURN === 0) await setImmediate();
      }
    };
    await Promise.all(Array.from({ length: inFlight }, worker));
  }

  async function fillTurn(): Promise<Sample> {
    await observers[0]!.flushall();
    const beforeBytes = await info('used_memory:');
    await run(() => sent < keys);
    // Until short-lived keys have expired.
    await setTimeout(2000);
    return { bytes: ((await info('used_memory:')) - beforeBytes) / keys };
  }

  async function loadTurn(): Promise<Sample> {
    const read = (): Promise<number[]> =>
      Promise.all([info('used_cpu_sys:', 'used_cpu_user:'), info('cmdstat_evalsha:calls=')]);
    const [before, sentBefore, startMs] = [await read(), sent, performance.now()];
    const endMs = startMs + (flood ? FLOOD_TURN_MS : TURN_MS);
    const startUs = cpuUs();
    let running = true;
    await run(() => (running &&= sent % 16 !== 0 || performance.now() < endMs));
    const [seconds, calls] = [(performance.now() - startMs) / 1000, sent - sentBefore];
    const nodeUs = (cpuUs() - startUs) / calls;
    const [cpuSeconds, scripts] = (await read()).map((value, i) => value - before[i]!);
    return {
      perSecond: calls / seconds,
      nodeUs,
      redisUs: (cpuSeconds! * 1e6) / calls,
      scripts: scripts!,
      calls,
    };
  }

  if (flood) await hit(clients[0]!);
  return fill ? fillTurn : loadTurn;
});
