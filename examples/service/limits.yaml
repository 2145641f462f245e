version: 1
rules:
  - name: site
    limit: 100
    window: 1m
  - name: login
    match: { method: POST, path: /login }
    limit: 5
    window: 15m
    onStoreError: refuse
