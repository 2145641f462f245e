// In your own project, `npx wrangler types` writes these from wrangler.json.
declare module 'cloudflare:workers' {
  export const env: { RATE_LIMITS: { idFromName(name: string): unknown; get(id: unknown): unknown } };
}
