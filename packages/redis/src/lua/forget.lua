-- The sender has the replies that KEYS hold, so they need only outlast the copies that may still be on their way.
for i = 1, #KEYS do redis.call('PEXPIRE', KEYS[i], ARGV[1]) end
return #KEYS
