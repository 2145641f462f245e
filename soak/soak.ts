// One run: starts everything, lets traffic and faults play, and leaves a record.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OVERRIDE_MS, RECOVERY_MS, SETTLING_MS, STEADY_MS } from './check/allowances';
import { Clients } from './clients';
import { sleepUntil } from './clock';
import { startCluster } from './cluster';
import { type Actors, injectFaults } from './faults';
import { scanKeys } from './key-scan';
import { Ledger } from './ledger';
import { Operator } from './operator';
import { startPostgres } from './postgres';
import { startProcess } from './processes';
import { Random } from './random';
import { type AppName, APPS, type StoreName, type Write } from './record';
import { startRedisPair } from './redis-pair';
import { LEASE_MS, rewriteRules, writeRules } from './rules';
import type { Servers } from './servers';
import { startSqlite } from './sqlite';
import { claimEverySlot, sendHotTraffic, sendKnownTraffic, sendTraffic } from './traffic';

const START: Record<StoreName, () => Servers | Promise<Servers>> = {
  redis: startRedisPair,
  cluster: startCluster,
  postgres: startPostgres,
  sqlite: startSqlite,
};

export async function soak(
  store: StoreName,
  seed: number,
  durationMs: number,
  recordPath: string,
): Promise<void> {
  writeFileSync(recordPath, '');
  const write: Write = (entry) => appendFileSync(recordPath, `${JSON.stringify(entry)}\n`);
  write({ type: 'start', store });
  const directory = mkdtempSync(join(tmpdir(), 'soak-rules-'));
  const rulesPath = join(directory, 'limits.yaml');
  writeRules(rulesPath, write);

  const servers = await START[store]();
  const apps = new AbortController();
  const stop = async (): Promise<void> => {
    apps.abort();
    await servers.stop();
    rmSync(directory, { recursive: true, force: true });
  };
  const interrupt = (): void => void stop().then(() => process.exit(1));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);

  try {
    const access = JSON.stringify(servers.access);
    const started = await Promise.all(
      APPS.map((app) => startProcess('app.ts', [app, access, rulesPath], write, apps.signal)),
    );
    const ports = APPS.map((app, i) => [app, started[i]!.port]);
    await startProcess('busy-process.ts', [access], write, apps.signal);
    const operator = await Operator.start(servers.access, write);
    const clients = new Clients(Object.fromEntries(ports) as Record<AppName, number>, write);
    const actors: Actors = {
      ledger: new Ledger(clients, operator),
      async runNewProcess(name) {
        (await startProcess('new-process.ts', [name, access], write, apps.signal)).child.kill();
      },
      sendHotTraffic: (lengthMs) => sendHotTraffic(clients, lengthMs),
      fillPools: (untilMs) => started.forEach(({ child }) => child.send(untilMs)),
    };
    const fromMs = Date.now();
    // Faults leave few calm moments, and an override can be judged only if it spread during one.
    const calmMs = 2 * OVERRIDE_MS;
    const period = { fromMs, toMs: fromMs + calmMs + durationMs };
    const withFaults = { ...period, fromMs: fromMs + calmMs };
    await Promise.all([
      sendTraffic(clients, new Random(seed, 'traffic'), period),
      operator.changeOverrides(period),
      injectFaults(store, servers, actors, new Random(seed, 'faults'), withFaults, write).then(() =>
        // Until then, a slot lost in the last fault would be excused, and its outage may not be over.
        sleepUntil(Date.now() + RECOVERY_MS + Math.max(LEASE_MS, STEADY_MS)),
      ),
      rewriteRules(rulesPath, new Random(seed, 'rules'), period, write),
      scanKeys(servers, period.toMs, write),
    ]);
    await sleepUntil(Date.now() + 2 * SETTLING_MS);
    await operator.readFleet();
    await claimEverySlot(clients);
    await sendKnownTraffic(clients);
    await operator.readFleet();
    await actors.ledger.read();
    await operator.close();
    write({ type: 'end', seed, durationMs, sent: clients.sent });
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    await stop();
  }
}
