// Clients that never hang up, so that the record holds all that they used. Each turn has new ones.
import { setTimeout as sleep } from 'node:timers/promises';
import { SETTLING_MS } from './check/allowances';
import type { Clients } from './clients';
import type { Operator } from './operator';
import { APPS, LEDGER_RULES, type LedgerRule } from './record';

/** Of each rule. They are enough to put some on every shard of a Cluster, most of the time. */
const CLIENTS = 6;
const WRONG_PASSWORDS = 4;
/** Most of a client's time, so that a fault begins between a charge and its refund. */
const PASSWORD_CHECK_MS = 300;
const PAUSE_MS = 100;

export class Ledger {
  private readonly names: string[] = [];

  constructor(
    private readonly clients: Clients,
    private readonly operator: Operator,
  ) {}

  /** Uses a quota and signs in for as long as `turn` lasts, and then reads what the store holds. */
  async during(turn: () => Promise<void>): Promise<void> {
    const names = Array.from({ length: CLIENTS }, (_, i) => `ledger-${this.names.length + i}`);
    this.names.push(...names);
    const send = (rule: LedgerRule, client: string, app: number, status: number, workMs = 0): Promise<void> =>
      this.clients.send({ app: APPS[app % APPS.length]!, path: `/${rule}`, client, workMs, status });
    // One more failure, or one refund that is dropped, then locks the client out.
    for (let i = 0; i < WRONG_PASSWORDS; i++)
      await Promise.all(names.map((client, app) => send('sign-in', client, app, 401)));

    let open = true;
    const repeat = async (step: (count: number) => Promise<void>): Promise<void> => {
      for (let count = 0; open; await sleep(PAUSE_MS)) await step(count++);
    };
    await Promise.all([
      turn().finally(() => (open = false)),
      ...names.map((client, i) => repeat((count) => send('metered', client, i + count, 200))),
      // Through one app, or a sign-in could overtake the refund of the one before it.
      ...names.map((client, i) => repeat(() => send('sign-in', client, i, 200, PASSWORD_CHECK_MS + 10 * i))),
    ]);
    await sleep(SETTLING_MS);
    await this.read(names);
  }

  /** By default, reads the clients of every turn again. */
  async read(names: string[] = this.names): Promise<void> {
    for (const client of names)
      await Promise.all(LEDGER_RULES.map((rule) => this.operator.readUsage(rule, client)));
  }
}
