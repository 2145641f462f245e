-- What every module needs that writes to Redis.

local call = import('request')

-- A whole number as text. Left to itself, Redis would write some large numbers with an exponent.
local known = {}
local function digits(number)
  local text = known[number]
  if not text then
    text = string.format('%.0f', number)
    known[number] = text
  end
  return text
end

-- Fails if Redis is out of memory. Redis checks that only at a script's first write, and only if that write could use
-- more memory, so this goes before any deletion.
local hasRoom = false
local function checkRoom()
  if not hasRoom then call('SET', KEYS[1], '', 'XX') end
  hasRoom = true
end

export(digits, checkRoom)
