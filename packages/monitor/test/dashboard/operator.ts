import { type LimiterOptions, memoryStore } from 'rate-limiter-kit';
import type { Call, Client, Lookup, Report, SetOverride } from '../../src/dashboard/protocol';
import { call, type DashboardOptions, serve } from './rig';

type Options = Omit<DashboardOptions, 'authorize'>;

/** Makes the calls that the page makes. */
function operatorAt(url: string) {
  const answers: unknown[] = [];
  async function ask(body: Call) {
    const response = await call(url, body).expect(200);
    answers.push(response.body);
    return response.body;
  }
  const clientOf = (given: Client | string): Client => (typeof given === 'string' ? { text: given } : given);
  const lookUp = (client: Client | string): Promise<Lookup> =>
    ask({ action: 'lookup', client: clientOf(client) });
  /** The row that the page shows first. */
  async function topCounter(client: Client | string) {
    const { rule, key } = (await lookUp(client)).rows[0]!;
    return { rule, key };
  }
  return {
    url,
    answers,
    ask,
    lookUp,
    verdict: async (client: Client | string) => (await lookUp(client)).verdict.text,
    act: async (action: 'block' | 'unblock' | 'reset', client: Client | string): Promise<Report> =>
      ask({
        action,
        client: clientOf(client),
        ...(await topCounter(client)),
        duration: '1h',
      }),
    override: async (
      client: string,
      terms: Pick<SetOverride, 'limit' | 'burst' | 'duration' | 'note'>,
    ): Promise<Report> =>
      ask({ action: 'override', client: clientOf(client), ...(await topCounter(client)), ...terms }),
  };
}

export async function operate({ store = memoryStore(), ...options }: LimiterOptions, others: Options = {}) {
  const { limiter, url } = await serve({ ...options, store } as LimiterOptions, undefined, others);
  /** Gives a limiter on the same store that has seen none of the requests so far, as on another process. */
  async function restart(newOthers: Options = {}) {
    await limiter.close();
    return operate({ ...options, store } as LimiterOptions, newOthers);
  }
  return { limiter, restart, ...operatorAt(url) };
}
