packages:
  - packages/*
  - bench
