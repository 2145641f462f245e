-- One batch of calls. KEYS[1] names the batch, and the other keys hold records.
-- ARGV[1] is the deadline by this server's clock, and ARGV[2] the JSON of [quotas, steps, ownClock]: see batch.ts.
-- The reply starts with the server's time and a status.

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

-- The time of the current step.
local clock = serverMs
-- An injected clock can stand still while Redis expires keys by its own.
local graceMs = 0

-- Redis would write some large numbers with an exponent.
local spelled = {}
local function digits(number)
  local text = spelled[number]
  if not text then
    text = string.format('%.0f', number)
    spelled[number] = text
  end
  return text
end

-- A full Redis refuses a script only if its first write could grow memory, so this goes before any deletion.
local function checkRoom()
  redis.call('SET', KEYS[1], '', 'XX')
end
