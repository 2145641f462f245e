// RateLimitObject with a meter on its storage, and faults to switch on. Under miniflare it shares the Worker's isolate.
import { RateLimitObject } from 'rate-limiter-kit/cloudflare';

export const meter = { rows: 0, alarms: 0, calls: 0 };
/** Each fault applies to the calls whose text has `key`. */
export const fault = { key: '', kind: '', times: Infinity };
/** By the object's id. */
export const seen = new Set<string>();

export class Watched extends RateLimitObject {
  constructor(private readonly state) {
    const { storage } = state;
    const exec = (...args) => {
      const cursor = storage.sql.exec(...args);
      const rows = cursor.toArray();
      meter.rows += cursor.rowsWritten;
      return { toArray: () => rows };
    };
    super({
      blockConcurrencyWhile: (work) => state.blockConcurrencyWhile(work),
      storage: {
        sql: { exec },
        transactionSync: (work) => storage.transactionSync(work),
        getAlarm: () => storage.getAlarm(),
        setAlarm: (atMs) => (meter.alarms++, storage.setAlarm(atMs)),
        deleteAll: () => storage.deleteAll(),
      },
    });
  }

  override async fetch(request: Request) {
    const { storage, id } = this.state;
    const text = await request.clone().text();
    if (request.url.endsWith('/sql')) return Response.json(storage.sql.exec(text).toArray());
    if (request.url.endsWith('/alarm')) return Response.json(await storage.getAlarm());
    seen.add(String(id));
    meter.calls++;
    const kind = fault.kind !== '' && text.includes(fault.key) && fault.times-- > 0 ? fault.kind : '';
    if (kind === 'fails') throw new Error('Out of order.');
    if (kind === 'evicted') this.state.abort();
    if (kind === 'slow') await scheduler.wait(700);
    const response = await super.fetch(request);
    if (kind === 'slow') console.log('slow call ended');
    if (kind === 'loses reply') throw new Error('The reply was lost.');
    return response;
  }
}
