-- Reads one batch of calls, and ends the script at once if the batch has already run or has come too late.
--   KEYS[1]   where the batch's reply is kept. The other keys hold records or belong to them.
--   ARGV[1]   the deadline, by this server's clock
--   ARGV[2]   the JSON of [quotas, steps, whether the steps carry an injected clock], as batch.ts writes it
--   ARGV[3]   how long to keep the reply, for a batch that may come again with a new deadline
--   ARGV[4]   how many batches have used KEYS[1] before this one. The sender has read their replies.
-- Every reply starts with the time at which the batch ran, and a status.

local LATE = import('constants')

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
local turn = tonumber(ARGV[4]) or 0
-- The value of each key, at its index in KEYS.
local stored = call('MGET', unpack(KEYS))
if stored[1] then
  local reply, storedTurn = cmsgpack.unpack(stored[1])
  -- The client sent this batch again because the reply was lost.
  if (storedTurn or 0) >= turn then return reply end
end
local deadlineMs = tonumber(ARGV[1])
if serverMs > deadlineMs then return { serverMs, LATE } end

-- A copy that comes after the deadline is turned away as late, so the reply need not be kept much longer than that.
local replyTtlMs = ARGV[3] or string.format('%d', deadlineMs - serverMs + 1000)

local request = cjson.decode(ARGV[2])
local quotas, steps, clockIsInjected = request[1], request[2], request[3]
-- Added to every expiry, because an injected clock can stand still while Redis expires keys by its own.
local graceMs = clockIsInjected and 30000 or 0

-- This is a batch's first write, so that a full Redis refuses the whole batch.
local function keepReply(reply)
  call('SET', KEYS[1], cmsgpack.pack(reply, turn), 'PX', replyTtlMs)
end

export(call, serverMs, stored, keepReply, quotas, steps, clockIsInjected, graceMs)
