-- The reply that a batch left in KEYS[1], with the time at which it ran. It is empty if the batch changed nothing.
-- ARGV[1] is the batch's turn, as in request.lua.
local stored = redis.call('MGET', KEYS[1])[1]
if not stored then return {} end
local reply, turn = cmsgpack.unpack(stored)
return turn == tonumber(ARGV[1]) and reply or {}
