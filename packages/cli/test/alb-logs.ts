import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

export const START_MS = Date.UTC(2025, 0, 6);
const FILE_MS = 300_000;
const NODES = 3;
const LINES = 150;

/** A limit of 100 a minute, which the client of `writeAlbLogs` stays under. */
export const ALB_RULE = {
  limit: 100,
  window: '1m',
  key: ['ip', 'header:user-agent'],
  match: { path: '/api/*' },
};

export function albLine(arrivalMs: number, answerMs = arrivalMs + 20, trace = 'Root=1-a'): string {
  const iso = (timeMs: number) => new Date(timeMs).toISOString().replace('Z', '000Z');
  const agent =
    'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Safari/537.36';
  return `h2 ${iso(answerMs)} app/shop/1f2e 203.0.113.1:4711 10.1.0.9:80 0.000 0.020 0.000 200 200 90 310 "GET https://shop.example:443/api/items/${arrivalMs % 997} HTTP/2.0" "${agent}" TLS_AES_128_GCM_SHA256 TLSv1.3 arn:aws:x "${trace}" "shop.example" "arn:aws:y" 0 ${iso(arrivalMs)} "forward" "-" "-" "10.1.0.9:80" "200" "-" "-" TID_1\n`;
}

/** One client at 90 requests a minute, as AWS delivers them: a file for each of three nodes, every five minutes. */
export function writeAlbLogs(folder: string, periods: number): string[] {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'ELBAccessLogTestFile'),
    'Enable AccessLog for ELB: app/shop/1f2e at 2025-01-06T00:00:00Z',
  );
  return Array.from({ length: periods * NODES }, (_, file) => {
    const [fromMs, node] = [START_MS + Math.floor(file / NODES) * FILE_MS, file % NODES];
    const day = join(folder, ...new Date(fromMs).toISOString().slice(0, 10).split('-'));
    const lines = Array.from({ length: LINES }, (_, i) =>
      albLine(fromMs + Math.floor(((i * NODES + node) * FILE_MS) / (LINES * NODES))),
    );
    const path = join(day, `shop_${fromMs}_10.0.${node}.1.log.gz`);
    mkdirSync(day, { recursive: true });
    writeFileSync(path, gzipSync(lines.join(''), { level: 1 }));
    return path;
  });
}
