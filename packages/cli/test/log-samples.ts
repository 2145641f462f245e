// One request in each format: a POST to /a from curl, answered with 401.
export const AT = Date.UTC(2025, 0, 29, 0, 0, 13);
export const STAMP = '[29/Jan/2025:00:00:13 +0000]';
export const AGENT = 'curl/8.5 (x y)';
const ISO = '2025-01-29T00:00:13.000Z';
export const COMBINED_TAIL = `- - ${STAMP} "POST /a?b=1 HTTP/1.1" 401 1 "-" "${AGENT}"`;

type Sample = (peer: string, forwarded: string) => string;

const withPort = (ip: string) => (ip.includes(':') ? `[${ip}]:4711` : `${ip}:4711`);
const appended = (peer: string, forwarded: string) => (forwarded === '-' ? peer : `${forwarded},${peer}`);
const aws = (peer: string) =>
  `${ISO} app/shop/1f2e ${peer}:4711 10.1.0.9:80 0.000 0.002 0.000 401 401 90 310 "POST https://shop.example:443/a?b=1 HTTP/2.0" "${AGENT}" - -`;

/** The formats that record X-Forwarded-For. A request without one has `-`. */
export const FORWARDING: Record<string, Sample> = {
  'nginx main': (peer, forwarded) => `${peer} ${COMBINED_TAIL} "${forwarded}"`,
  'a list before the peer': (peer, forwarded) => `${forwarded} ${peer} ${COMBINED_TAIL}`,
  'a list that ends with the peer': (peer, forwarded) => `${appended(peer, forwarded)} ${COMBINED_TAIL}`,
  HAProxy: (peer, forwarded) =>
    `${peer}:4711 [29/Jan/2025:00:00:13.000] www~ app/s1 0/0/1/2/3 401 310 - - ---- 1/1/0/0/0 0/0 {shop.example|${forwarded}|${AGENT}} {text/html} "POST https://shop.example/a?b=1 HTTP/2.0"`,
  Envoy: (peer, forwarded) =>
    `[${ISO}] "POST /a?b=1 HTTP/1.1" 401 - 0 12 3 2 "${appended(peer, forwarded)}" "${AGENT}" "7d1e" "shop.example" "10.1.0.9:80"`,
  'an Istio sidecar': (peer, forwarded) =>
    `[${ISO}] "POST /a?b=1 HTTP/1.1" 401 - via_upstream - "-" 0 12 3 2 "${forwarded}" "${AGENT}" "7d1e" "shop.example" "10.1.0.9:80" inbound|80|| 127.0.0.6:5000 10.1.0.9:80 ${withPort(peer)} - default`,
  'an Istio gateway in JSON': (peer, forwarded) =>
    JSON.stringify({
      start_time: ISO,
      method: 'POST',
      path: '/a?b=1',
      response_code: 401,
      user_agent: AGENT,
      x_forwarded_for: appended(peer, forwarded),
      downstream_remote_address: withPort(peer),
    }),
  'Envoy Gateway': (peer, forwarded) =>
    JSON.stringify({
      start_time: ISO,
      method: 'POST',
      'x-envoy-origin-path': '/a?b=1',
      response_code: '401',
      'user-agent': AGENT,
      'x-forwarded-for': appended(peer, forwarded),
      downstream_remote_address: withPort(peer),
    }),
  CloudFront: (peer, forwarded) =>
    `2025-01-29|00:00:13|AMS1|310|${peer}|POST|d1.cloudfront.net|/a|401|-|${encodeURI(AGENT)}|b=1|-|Error|x==|shop.example|https|90|0.002|${forwarded.replaceAll(' ', '%20')}|TLSv1.3|-`.replaceAll(
      '|',
      '\t',
    ),
  'CloudFront JSON': (peer, forwarded) =>
    JSON.stringify({
      date: '2025-01-29',
      time: '00:00:13',
      'c-ip': peer,
      'cs-method': 'POST',
      'cs-uri-stem': '/a',
      'sc-status': '401',
      'cs(User-Agent)': encodeURI(AGENT),
      'x-forwarded-for': forwarded,
    }),
  Traefik: (peer, forwarded) =>
    JSON.stringify({
      ClientAddr: withPort(peer),
      ClientHost: forwarded === '-' ? peer : forwarded,
      DownstreamStatus: 401,
      RequestMethod: 'POST',
      RequestPath: '/a?b=1',
      StartUTC: ISO,
      'request_User-Agent': AGENT,
      time: '2025-01-29T00:00:15Z',
    }),
  Cloudflare: (peer, forwarded) =>
    JSON.stringify({
      ClientIP: peer,
      ClientRequestMethod: 'POST',
      ClientRequestURI: '/a?b=1',
      ClientRequestUserAgent: AGENT,
      EdgeResponseStatus: 401,
      EdgeStartTimestamp: AT * 1e6,
      RequestHeaders: { 'x-forwarded-for': forwarded },
    }),
  Caddy: (peer, forwarded) =>
    JSON.stringify({
      ts: AT / 1000,
      status: 401,
      request: {
        remote_ip: peer,
        method: 'POST',
        uri: '/a?b=1',
        headers: { 'User-Agent': [AGENT], 'X-Forwarded-For': [forwarded] },
      },
    }),
};

export const SAMPLES: Record<string, Sample> = {
  ...FORWARDING,
  combined: (peer) => `${peer} ${COMBINED_TAIL}`,
  'a virtual host': (peer) => `shop.example:443 ${peer} ${COMBINED_TAIL}`,
  ALB: (peer) => `h2 ${aws(peer)} arn:aws:x "Root=1-a" "shop.example" "-" 0 ${ISO} "forward" "-" "-"`,
  'Classic ELB': aws,
};
