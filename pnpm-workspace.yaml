packages:
  - packages/*
  - bench

# Their binaries come as optional dependencies, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - '@parcel/watcher'
  - '@swc/core'
  - esbuild
  - unrs-resolver
