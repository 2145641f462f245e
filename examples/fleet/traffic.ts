import { CUSTOMERS, DENIED_ADDRESS } from './customers';

const TICK_MS = 100;
/** If the servers fall behind, requests are left out rather than piled up. */
const MOST_IN_FLIGHT = 100;

const CLIENTS: readonly { headers: Record<string, string>; requestsPerSecond: number }[] = [
  ...CUSTOMERS.map(({ apiKey, requestsPerSecond }, i) => ({
    headers: { 'x-api-key': apiKey, 'x-forwarded-for': `192.0.2.${i + 1}` },
    requestsPerSecond,
  })),
  { headers: { 'x-forwarded-for': '203.0.113.7' }, requestsPerSecond: 2 },
  { headers: { 'x-forwarded-for': DENIED_ADDRESS }, requestsPerSecond: 1 },
];

/** Sends the clients' requests to the servers in turn, as a load balancer would. The result stops it. */
export function simulateTraffic(urls: readonly string[]): () => void {
  let sent = 0;
  let inFlight = 0;

  function send(headers: Record<string, string>): void {
    inFlight++;
    void fetch(urls[sent++ % urls.length]!, { headers })
      .then((response) => response.arrayBuffer())
      // A server that was stopped is reported where it was started.
      .catch(() => undefined)
      .finally(() => inFlight--);
  }

  const timer = setInterval(() => {
    for (const [i, { headers, requestsPerSecond }] of CLIENTS.entries()) {
      const wave = 1 + 0.4 * Math.sin(Date.now() / 15_000 + i);
      const due = Math.floor((requestsPerSecond * wave * TICK_MS) / 1000 + Math.random());
      for (let n = 0; n < due && inFlight < MOST_IN_FLIGHT; n++) send(headers);
    }
  }, TICK_MS);
  return () => clearInterval(timer);
}
