// What running a script takes on any client.
import calculateSlot from 'cluster-key-slot';
import { platform } from 'rate-limiter-core/platform';
import type { Script } from '../scripts';
import type { Client, ScriptCall } from './client';

const MIGRATION_WAITS_MS = [20, 40, 80, 160, 320, 640];

export type Send = (command: 'evalsha' | 'eval', shaOrSource: string, call: ScriptCall) => Promise<unknown>;

function says(error: unknown, code: string): boolean {
  return String((error as Error | undefined)?.message).includes(code);
}

/** Redis forgets its scripts on a restart, a failover or a flush. One call for each node sends the source. */
export function loadingScripts(send: Send, nodeOfKey: (key: string) => string): Client['run'] {
  const loading = new Set<string>();
  const bySha = (script: Script, call: ScriptCall, otherwise: Client['run']): Promise<unknown> =>
    send('evalsha', script.sha, call).catch((error: unknown) => {
      if (!says(error, 'NOSCRIPT')) throw error;
      call.onResend?.();
      return otherwise(script, call);
    });
  const bySource: Client['run'] = (script, call) => send('eval', script.source, call);
  const load: Client['run'] = (script, call) => {
    const id = script.sha + nodeOfKey(call.keys[0]!);
    // A node takes its commands in order, so there is no need to wait.
    if (loading.has(id)) return bySha(script, call, bySource);
    loading.add(id);
    return bySource(script, call).finally(() => loading.delete(id));
  };
  return (script, call) => (script.small ? bySource(script, call) : bySha(script, call, load));
}

/** A migrating hash slot refuses calls with several keys. Only ioredis waits for it, and not in a pipeline. */
export function awaitingMigration(send: Send): Send {
  return async (command, script, call) => {
    for (let tries = 0; ; tries++) {
      try {
        return await send(command, script, call);
      } catch (error) {
        if (!says(error, 'TRYAGAIN') || tries === MIGRATION_WAITS_MS.length) throw error;
        await new Promise<void>((resolve) =>
          platform.clock.inBackground(MIGRATION_WAITS_MS[tries]!, resolve),
        );
      }
    }
  };
}

export function hashSlotsUnder(keyPrefix: string, isCluster: boolean | undefined): Client['hashSlotOf'] {
  return isCluster ? (key): number => calculateSlot(keyPrefix + key) : (): number => 0;
}
