-- One batch of calls. KEYS[1] names the batch, and the other keys hold records.
-- ARGV[1] is the deadline by this server's clock, and ARGV[2] the JSON of [quotas, steps, ownClock]: see batch.ts.
-- ARGV[3] is how long to keep the reply, for a batch that may come again with a new deadline.
-- The reply starts with the server's time and a status.

local CONSUME, PEEK = 1, 3
local HEADER, HEADER_BYTES, MARK = '<Bddddd', 41, 241
local LATE, READ, WROTE, REPAIRED = 0, 1, 2, 3
local time = redis.call('TIME')
local serverMs = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = redis.call('MGET', unpack(KEYS))
-- The client sent this batch again because the reply was lost.
if stored[1] then
  local reply = cmsgpack.unpack(stored[1])
  reply[1] = serverMs
  return reply
end
local deadlineMs = tonumber(ARGV[1])
if serverMs > deadlineMs then return { serverMs, LATE } end

-- A copy that comes after the deadline needs no memory of the first.
local replyTtlMs = ARGV[3] or string.format('%d', deadlineMs - serverMs + 1000)

local request = cjson.decode(ARGV[2])
-- The time of the current step.
local clock = serverMs
-- An injected clock can stand still while Redis expires keys by its own.
local graceMs = request[3] and 30000 or 0
