import { SQL_CONTENDERS, type SqlSetup } from '../contenders/sql';
import { addresses } from '../harness/addresses';
import { serve } from '../harness/probe';

const TURN_MS = 400;

await serve<SqlSetup>(async ({ database, limiter, location, inFlight, keys }) => {
  const hit = await SQL_CONTENDERS[database][limiter](location);
  const clients = addresses(keys);
  let sent = 0;
  return async (): Promise<{ perSecond: number }> => {
    const [sentBefore, startMs] = [sent, performance.now()];
    const worker = async (): Promise<void> => {
      while (performance.now() < startMs + TURN_MS) await hit(clients[sent++ % keys]!);
    };
    await Promise.all(Array.from({ length: inFlight }, worker));
    return { perSecond: ((sent - sentBefore) * 1000) / (performance.now() - startMs) };
  };
});
