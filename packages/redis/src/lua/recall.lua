-- The reply that a batch left in KEYS[1], with the time at which it ran. It is empty if the batch changed nothing.
local stored = redis.call('MGET', KEYS[1])[1]
return stored and cmsgpack.unpack(stored) or {}
