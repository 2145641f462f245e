import { type Load, type Result, sendLoad } from '../../examples/overload/load/open-loop';
import { serve } from '../harness/probe';

// Each load has a process of its own, so that one which runs beside it cannot delay its schedule.
await serve<{ port: number; load: Load }, Result[]>(({ port, load }) =>
  Promise.resolve(async () => {
    const results: Result[] = [];
    await sendLoad(port, load, (result) => results.push(result));
    return results;
  }),
);
