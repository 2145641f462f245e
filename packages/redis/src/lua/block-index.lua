-- KEYS[1] is a sorted set of the names of blocked records, scored by the end of their block.
-- ARGV[1] is the injected clock, if any, and ARGV[2] the most names to keep. Pairs of a name and its time left follow.
-- Without any pair, it answers the names whose blocks have not ended.

local call = import('checked-call')

local time = call('TIME')
local clock = tonumber(ARGV[1]) or time[1] * 1000 + math.floor(time[2] / 1000)
local function digits(number) return string.format('%.0f', number) end

if #ARGV == 2 then return call('ZRANGE', KEYS[1], '(' .. digits(clock), '+inf', 'BYSCORE') end

local members = {}
for i = 3, #ARGV, 2 do members[i - 2], members[i - 1] = digits(clock + ARGV[i + 1]), ARGV[i] end
call('ZADD', KEYS[1], unpack(members))
local lastEnd = call('ZRANGE', KEYS[1], '-1', '-1', 'WITHSCORES')[2]
-- An injected clock can stand still while Redis expires keys by its own.
call('PEXPIRE', KEYS[1], digits(lastEnd - clock + 30000))
call('ZREMRANGEBYSCORE', KEYS[1], '-inf', digits(clock))
local shortest = call('ZRANGE', KEYS[1], '0', digits(-1 - ARGV[2]))
if #shortest > 0 then call('ZREM', KEYS[1], unpack(shortest)) end
return {}
