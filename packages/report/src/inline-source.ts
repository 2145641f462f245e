import { platform } from 'rate-limiter-core/platform';

/** What a page's Content-Security-Policy lists to allow this inline script or style. */
export function inlineSource(text: string): string {
  return `'sha256-${Buffer.from(platform.hash('sha256', text, 'hex'), 'hex').toString('base64')}'`;
}
