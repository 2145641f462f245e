-- The steps of limiter.blocked() and resetAll(), of which ARGV[1] names one. Only 'read' touches keys, and it declares them all.

local call = import('checked-call')

-- Digests of a few of this shard's keys. A key lives on one shard, so two answers that overlap come from the same one.
if ARGV[1] == 'identify' then
  local page, digests = { '0' }, {}
  repeat
    page = call('SCAN', page[1], 'COUNT', '4')
    for _, key in ipairs(page[2]) do
      -- The survey for shards leaves one key on all of them.
      if not string.find(key, '{%shards}', 1, true) then digests[#digests + 1] = string.sub(redis.sha1hex(key), 1, 16) end
    end
  until #digests > 0 or page[1] == '0'
  return digests
end

-- The next cursor, then the names of one page of this shard's keys that end in ARGV[4].
-- KEYS[1] is the prefix, as the client sends it, and ARGV[3] more bytes. ARGV[2] is the cursor.
if ARGV[1] == 'scan' then
  local prefix = string.sub(KEYS[1], 1, -1 - ARGV[3])
  local pattern = string.gsub(prefix, '[%*%?%[%]\\]', '\\%0') .. '{*}:*:*' .. ARGV[4]
  local page = call('SCAN', ARGV[2], 'MATCH', pattern, 'COUNT', '2000')
  local reply = { page[1] }
  for i, key in ipairs(page[2]) do reply[i + 1] = string.sub(key, #prefix + 1) end
  return reply
end

-- The time that each block in KEYS has left, or 0. ARGV[2] is the injected clock, if any.
local time = call('TIME')
local clock = tonumber(ARGV[2]) or time[1] * 1000 + math.floor(time[2] / 1000)
local reply = {}
for i, key in ipairs(KEYS) do
  -- Unlike GET, MGET reads a key of another type as missing.
  reply[i] = math.max(0, (tonumber(call('MGET', key)[1]) or 0) - clock)
end
return reply
