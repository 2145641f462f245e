import type { ServerResponse } from 'node:http';

/**
 * Makes a response that is held back for the store look as it would without the limiter, and gives a way to undo that.
 * Fastify would otherwise go on to the handler after an async hook has replied, and Nest would write a second answer.
 */
export function seemEnded(response: ServerResponse): () => void {
  const signs = Object.entries({
    headersSent: true,
    writableEnded: true,
    end: (): ServerResponse => response,
  });
  const own = signs.map(([name]) => [name, Object.getOwnPropertyDescriptor(response, name)] as const);
  for (const [name, value] of signs) Object.defineProperty(response, name, { value, configurable: true });
  return () => {
    for (const [name, descriptor] of own) {
      if (descriptor === undefined) Reflect.deleteProperty(response, name);
      else Object.defineProperty(response, name, descriptor);
    }
  };
}
