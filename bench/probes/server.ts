import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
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
  // Node 20 serves more slowly after a full collection at start-up. Without this, only some contenders would have had one.
  retainedBytes();
  return (): Promise<Sample> => Promise.resolve({ port, served, cpuUs: cpuUs() });
});
