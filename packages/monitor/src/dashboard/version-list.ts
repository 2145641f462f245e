import { toError } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { Admin } from 'rate-limiter-limiter/admin';
import type { Coverage } from './figures/types';
import type { Versions } from './protocol';
import { laggardsOf, storedNameOf } from './versions';

/** Only a version that no process could take waits this long to be seen. */
const REUSE_MS = 15_000;

type Reading = Pick<Versions, 'history' | 'fault'>;

/** The versions of the stored rules. The history is read again when the processes' versions change. */
export class VersionList {
  private latest: { key: string; untilMs: number; reading: Promise<Reading> } | undefined;
  private history: Versions['history'] = [];

  constructor(private readonly admin: Admin) {
    // In a store that was emptied, a new version can have the number of the old one.
    admin.on('rules', () => (this.latest = undefined));
  }

  /** Gives nothing, and asks the store nothing, if the limiter has no stored rules. */
  async read({ processes }: Coverage): Promise<Versions | undefined> {
    const own = this.admin.rulesVersion();
    const key = [...new Set(processes.map(({ rules }) => rules?.stored?.version))].sort().join();
    const nowMs = platform.clock.nowMs();
    if (this.latest?.key !== key || nowMs >= this.latest.untilMs)
      this.latest = { key, untilMs: nowMs + REUSE_MS, reading: this.readHistory() };
    const { history, fault } = await this.latest.reading;
    if (own === undefined && history.length === 0 && fault === undefined) return undefined;
    const name = own?.name ?? storedNameOf(processes);
    // Against an old history, a process that is ahead would seem to lag.
    const laggards = fault === undefined ? laggardsOf(processes, name, history) : [];
    return { name, inForce: own?.version, history, fault, laggards };
  }

  private async readHistory(): Promise<Reading> {
    try {
      return { history: (this.history = await this.admin.rulesHistory()) };
    } catch (error) {
      return { history: this.history, fault: toError(error).message };
    }
  }
}
