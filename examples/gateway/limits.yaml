# The gateway follows edits to this file without a restart.
version: 1
rules:
  - name: site
    limit: 100
    window: 1m
  - name: login
    limit: 5
    window: 15m
    match: { method: POST, path: /login }
