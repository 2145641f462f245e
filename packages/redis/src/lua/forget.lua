-- The sender has a delivery's reply, so KEYS[1] need only outlast the copies that may still be on their way.
return redis.call('PEXPIRE', KEYS[1], ARGV[1])
