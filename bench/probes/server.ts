import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { AppSetup } from '../contenders/app';
import { FRAMEWORKS } from '../contenders/frameworks';
import { cpuUs, retainedBytes } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

// The runner makes the load. A turn only reads the meters.
await serve<AppSetup>(async (setup) => {
  const app = await FRAMEWORKS[setup.framework].createApp(setup);
  let served = 0;
  const server = createServer((req, res) => {
    served++;
    app(req, res);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  // In Node 20, `nextTick` is slower for good after a full collection that follows some use of it, as in any server that
  // has been idle. Without this, chance would put only some contenders in that state.
  for (let i = 0; i < 1000; i++) await new Promise((resolve) => process.nextTick(resolve));
  await setImmediate();
  retainedBytes();
  return (): Promise<Sample> => Promise.resolve({ port, served, cpuUs: cpuUs() });
});
