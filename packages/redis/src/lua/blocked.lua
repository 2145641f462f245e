-- One page of this node's blocks: the next cursor, then each block's name and the time that it has left.
-- KEYS[1] is the prefix, as the client sends it, and ARGV[2] more bytes. ARGV[3] is the injected clock, if any.

local prefix = string.sub(KEYS[1], 1, -1 - ARGV[2])
local time = redis.call('TIME')
local clock = tonumber(ARGV[3]) or time[1] * 1000 + math.floor(time[2] / 1000)
local pattern = string.gsub(prefix, '[%*%?%[%]\\]', '\\%0') .. '{*}:*:*:block'
local page = redis.call('SCAN', ARGV[1], 'MATCH', pattern, 'COUNT', '2000')
local reply = { page[1] }
for _, key in ipairs(page[2]) do
  local value = redis.pcall('GET', key)
  local blockedUntil = type(value) == 'string' and tonumber(value) or 0
  if blockedUntil > clock then
    reply[#reply + 1] = string.sub(key, #prefix + 1)
    reply[#reply + 1] = blockedUntil - clock
  end
end
return reply
