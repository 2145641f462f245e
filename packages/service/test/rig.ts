import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rulesFile } from 'rate-limiter-kit/rules';
import supertest from 'supertest';
import { type Service, type ServiceOptions, startService } from '../src';

export function forwarded(uri = '/', more: Record<string, string> = {}) {
  return { 'x-forwarded-method': 'GET', 'x-forwarded-uri': uri, 'x-forwarded-for': '192.0.2.1', ...more };
}

export function clientOf(url: string) {
  const http = supertest(url);
  return {
    http,
    check: (uri?: string, more?: Record<string, string>) => http.get('/v1/check').set(forwarded(uri, more)),
    nginx: (uri?: string, more?: Record<string, string>) =>
      http.get('/v1/check/nginx').set(forwarded(uri, more)),
    post: (route: string, body: object) => http.post(`/v1/${route}`).send(body),
  };
}

/** Gives a function that starts a service, which lasts as long as its test. */
export function useServices() {
  const folder = mkdtempSync(join(tmpdir(), 'service-'));
  const running: Service[] = [];
  afterEach(() => Promise.all(running.splice(0).map((service) => service.close())));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  let count = 0;
  return async (policy: object[] | object, options: Partial<ServiceOptions> = {}) => {
    const file = join(folder, `${count++}.json`);
    writeFileSync(file, JSON.stringify(Array.isArray(policy) ? { rules: policy } : policy));
    const lines: string[] = [];
    const service = await startService({
      rules: rulesFile(file, { watch: true }),
      host: '127.0.0.1',
      port: 0,
      log: (code, message) => lines.push(`${code}: ${message}`),
      ...options,
    });
    running.push(service);
    return { ...service, ...clientOf(service.url), file, lines };
  };
}

export async function until(isDone: () => unknown) {
  while (!(await isDone())) await new Promise((resolve) => setTimeout(resolve, 20));
}
