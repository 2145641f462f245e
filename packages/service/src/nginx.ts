import type { Answer } from './reply';

/** nginx passes on no status but 401 and 403, and no body. */
export function forNginx({ status, headers, body }: Answer): Answer {
  if (status === 200) return { status, headers, body };
  const ascii = body.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // With a body that it does not read, nginx would close the connection.
  return {
    status: 403,
    headers: { ...headers, 'x-rate-limiter-status': `${status}`, 'x-rate-limiter-body': ascii },
    body: '',
  };
}
