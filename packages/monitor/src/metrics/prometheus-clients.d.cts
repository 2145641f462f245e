import type * as PromClient from 'prom-client';

declare const installed: { clients: (typeof PromClient)[]; failures: unknown[] };
export = installed;
