import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { overloadApp, type ServiceSetup } from '../contenders/overload';
import { type Sample, serve } from '../harness/probe';

// Another process makes the load. A turn only tells the port.
await serve<ServiceSetup>(async (setup) => {
  const server = createServer(await overloadApp(setup));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return (): Promise<Sample> => Promise.resolve({ port });
});
