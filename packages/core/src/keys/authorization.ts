// Servers ignore the letter case of a scheme and the spaces after it, so one credential has many spellings.

export const AUTHORIZATION_HEADERS: readonly string[] = ['authorization', 'proxy-authorization'];

/** Schemes as they are usually written. Any other gets one capital letter, as `Token` has. */
const SCHEMES = new Map(
  [
    ...['Basic', 'Bearer', 'Digest', 'DPoP', 'GNAP', 'HOBA', 'OAuth', 'PrivateToken', 'vapid'],
    ...['SCRAM-SHA-1', 'SCRAM-SHA-256', 'AWS', 'AWS4-HMAC-SHA256', 'HMAC', 'JWT', 'MAC', 'NTLM', 'SSWS'],
    ...['ApiKey', 'Api-Key', 'Client-ID', 'SharedKey'],
  ].map((scheme) => [scheme.toLowerCase(), scheme]),
);

/** The usual spelling of an Authorization value. The credential itself is left as it is. */
export function normalizeAuthorization(value: string): string {
  const text = value.trim();
  const end = text.search(/\s/);
  // One word is a bare API key, whose letter case matters, or a scheme with no credential.
  if (end < 0) return SCHEMES.get(text.toLowerCase()) ?? text;
  const scheme = text.slice(0, end).toLowerCase();
  const usual = SCHEMES.get(scheme) ?? scheme.charAt(0).toUpperCase() + scheme.slice(1);
  return `${usual} ${text.slice(end).trimStart()}`;
}
