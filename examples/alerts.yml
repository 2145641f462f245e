groups:
  - name: rate-limiter
    rules:
      - alert: RateLimiterRefusingTooMuch
        # Over 5% of the requests that rules judged, and over one refusal in ten seconds.
        expr: |
          sum by (job, limiter) (rate(rate_limiter_requests_total{outcome="refused"}[5m]))
            / sum by (job, limiter) (rate(rate_limiter_requests_total{outcome=~"allowed|delayed|soft|refused"}[5m]))
            > 0.05
          and
          sum by (job, limiter) (rate(rate_limiter_requests_total{outcome="refused"}[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'Limiter {{ $labels.limiter }} refuses {{ $value | humanizePercentage }} of requests.'

      - alert: RateLimiterOnFallback
        # The second half catches a store that comes and goes between scrapes.
        expr: |
          min by (job, limiter) (rate_limiter_store_healthy) == 0
          or
          sum by (job, limiter) (rate(rate_limiter_requests_total{degraded="true"}[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'Limiter {{ $labels.limiter }} is answering without its store.'

      - alert: RateLimiterShedding
        # Over 1% of all requests, and over one request in ten seconds.
        expr: |
          sum by (job, limiter) (rate(rate_limiter_requests_total{outcome="shed"}[2m]))
            / sum by (job, limiter) (rate(rate_limiter_requests_total[2m]))
            > 0.01
          and
          sum by (job, limiter) (rate(rate_limiter_requests_total{outcome="shed"}[2m])) > 0.1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'Limiter {{ $labels.limiter }} sheds {{ $value | humanizePercentage }} of requests under overload.'
