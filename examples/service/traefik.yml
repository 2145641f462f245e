# Run: traefik --configFile traefik.yml
entryPoints:
  web: { address: ':80' }
providers:
  file: { filename: traefik.yml }

http:
  routers:
    app:
      rule: Host(`api.example.com`)
      middlewares: [before-limit, limit, after-limit]
      service: app
  services:
    app:
      loadBalancer: { servers: [url: 'http://127.0.0.1:8000'] }
  middlewares:
    limit:
      forwardAuth:
        address: http://127.0.0.1:8787/v1/check
        trustForwardHeader: true # Only from the entry point's trustedIPs.
        maxResponseBodySize: 65536
        # These go to the app, which must copy them to its response.
        authResponseHeaders: [X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset]
    before-limit:
      headers:
        customRequestHeaders:
          X-Rate-Limiter-Token: '{{ env "RATE_LIMITER_TOKEN" }}'
          # A load balancer would pass on a client's own.
          X-Forwarded-Method: ''
          X-Forwarded-Uri: ''
    after-limit:
      headers:
        customRequestHeaders: { X-Rate-Limiter-Token: '' }
