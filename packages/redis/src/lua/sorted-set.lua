-- Sorted sets beside a record, for entries that are too many to rewrite on each call.
-- A member is two packed numbers, of which the second is its units.

local PAIR_BYTES = import('constants')
local call = import('request')
local digits, checkRoom = import('writing')

-- Builds the functions only for a call that needs them. `PAGE` is the most members to read or write in one command.
local function sortedSets()
  local sets = { PAGE = 256 }

  local function holdsAnotherType(reply)
    return type(reply) == 'table' and reply.err and string.find(reply.err, 'WRONGTYPE')
  end

  -- A key of another type reads as an empty set, and the next write replaces it.
  function sets.range(key, ...)
    local members = redis.pcall('ZRANGE', key, ...)
    if holdsAnotherType(members) then return {} end
    return members.err and call('ZRANGE', key, ...) or members
  end

  function sets.write(command, key, ...)
    checkRoom()
    local reply = redis.pcall(command, key, ...)
    if type(reply) == 'number' then return reply end
    if holdsAnotherType(reply) then call('UNLINK', key) end
    return call(command, key, ...)
  end

  -- The first `count` members whose scores are above `after` and at most `upTo`. Either bound may be nil.
  function sets.between(key, after, upTo, count)
    local low, high = after and '(' .. digits(after) or '-inf', upTo and digits(upTo) or '+inf'
    return sets.range(key, low, high, 'BYSCORE', 'LIMIT', '0', digits(count))
  end

  function sets.countAbove(key, score)
    return call('ZCOUNT', key, score and '(' .. digits(score) or '-inf', '+inf')
  end

  function sets.unpack(member)
    if #member ~= PAIR_BYTES then return 0, 0 end
    return struct.unpack('<dd', member)
  end

  function sets.unitsOf(members)
    local total = 0
    for i = 1, #members do
      local _, units = sets.unpack(members[i])
      total = total + units
    end
    return total
  end

  return sets
end

export(sortedSets)
