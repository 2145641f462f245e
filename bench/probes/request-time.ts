import assert from 'node:assert/strict';
import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { assertLimited, CLIENTS, type AppSetup } from '../contenders/app';
import { FRAMEWORKS } from '../contenders/frameworks';
import { addresses } from '../harness/addresses';
import { cpuTimed } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

const IN_FLIGHT = 20;

function request(socket: Socket): IncomingMessage {
  const req = new IncomingMessage(socket);
  req.method = 'GET';
  req.url = '/';
  req.httpVersion = '1.1';
  req.httpVersionMajor = req.httpVersionMinor = 1;
  req.headers = { host: 'localhost', accept: '*/*' };
  req.rawHeaders = ['Host', 'localhost', 'Accept', '*/*'];
  return req;
}

/** The limiter takes its usual path only for a response with an open socket. Nothing is written to that socket. */
function connect(req: IncomingMessage, res: ServerResponse): void {
  req.complete = true;
  (res as { socket: Socket | null }).socket = req.socket;
}

/** Emits what Node emits once a response has been sent. */
async function close(responses: ServerResponse[]): Promise<void> {
  for (const res of responses) {
    while (!res.writableEnded) await setImmediate();
    res.emit('finish');
    res.emit('close');
  }
}

// The whole framework runs, up to the serialised response, which stays in its buffer for want of a connection.
await serve<AppSetup>(async (setup) => {
  const app = await FRAMEWORKS[setup.framework].createApp(setup);
  const sockets = addresses(CLIENTS).map((value) =>
    Object.defineProperty(new Socket(), 'remoteAddress', { value }),
  );
  const responses: ServerResponse[] = [];
  let sent = 0;
  let waited = 0;
  const closes = setup.overload !== undefined;
  const turn = await cpuTimed(IN_FLIGHT, async () => {
    for (let slot = 0; slot < IN_FLIGHT; slot++) {
      const req = request(sockets[sent++ % CLIENTS]!);
      const res = (responses[slot] = new ServerResponse(req));
      if (closes) connect(req, res);
      app(req, res);
      if (closes && !res.writableEnded) waited++;
    }
    await setImmediate();
    if (closes) await close(responses);
    assert(
      responses.every((res) => res.writableEnded && res.statusCode === 200),
      'A request was not served.',
    );
  });
  return async (): Promise<Sample> => {
    // The warm-up does not count: cold code that is called without a pause does overload the CPU.
    const before = { sent, waited };
    const sample = await turn();
    // Headers passed to writeHead, as Fastify's are, show only in the serialised head.
    assertLimited(setup, (responses[0] as unknown as { _header: string })._header);
    if (setup.overload) assert(responses[0]!.listenerCount('close') > 0, 'The option took no slot.');
    return { ...sample, sent: sent - before.sent, waited: waited - before.waited };
  };
});
