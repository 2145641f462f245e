version: 1
rules:
  - name: tokens
    key: attr:account
    unit: tokens
    limit: 10_000
    window: 1h
