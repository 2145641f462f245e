-- One batch of calls. KEYS[1] names the batch, and the other keys hold records or belong to them.
-- ARGV[1] is the deadline by this server's clock, and ARGV[2] the JSON of [quotas, steps, ownClock]: see batch.ts.
-- ARGV[3] is how long to keep the reply, for a batch that may come again with a new deadline.
-- The reply starts with the server's time and a status.

local CONSUME, PEEK = 1, 3
local HEADER, HEADER_BYTES, MARK = '<Bddddd', 41, 241
local LATE, READ, WROTE, REPAIRED = 0, 1, 2, 3

-- As `redis.call`, but the error for a missing permission names the command, which Redis 7.0 and earlier do not.
local function call(command, ...)
  local reply = redis.pcall(command, ...)
  if type(reply) ~= 'table' or not reply.err then return reply end
  if string.find(reply.err, 'user executing') or string.find(reply.err, 'ACL') then
    error('NOPERM ' .. string.gsub(reply.err, '^ERR ', '') .. ' (command ' .. command .. ')', 0)
  end
  -- A command that failed has changed nothing. Run again, it raises its error with the code that clients act on.
  return redis.call(command, ...)
end

local time = call('TIME')
local serverMs = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = call('MGET', unpack(KEYS))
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
