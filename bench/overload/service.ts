import type { ServiceSetup } from '../contenders/overload';
import { ProbeProcess } from '../harness/process';

/** Each use gets a fresh server, so that none inherits a backlog or what a limiter has learned. */
export async function withService<T>(setup: ServiceSetup, use: (port: number) => Promise<T>): Promise<T> {
  const server = new ProbeProcess('overload-server', setup);
  try {
    await server.ready;
    return await use((await server.turn()).port!);
  } finally {
    await server.stop();
  }
}
