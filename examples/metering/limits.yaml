# The rules of plans.ts, as a file. Try: npx rate-limiter check limits.yaml
rules:
  - name: rpm
    key: attr:org
    limit: { by: plan, values: { free: 3, pro: 500 } }
    window: 1m
  - name: tpm
    match: { method: POST, path: /v1/chat/* }
    key: [attr:org, attr:model]
    window: 1m
    unit: tokens
    cost: attr:maxTokens
    limit:
      by: [plan, model]
      values:
        free: { small: 10_000, large: 0 }
        pro: { small: 2_000_000, large: 400_000 }
      default: 0
