-- The sliding window with slices of a millisecond. A log can be long, so the older entries are in a sorted set beside
-- the record, scored by stamp, each a packed pair of stamp and count. `used > extra` says that there are any.
-- A second set holds the last stamp and the sum of each full page of entries, so that no call has to read them all.

local LOG_SUFFIX, PAGES_SUFFIX = import('constants')
local call, graceMs = import('request')
local digits = import('writing')
local sortedSets = import('sorted-set')

local min, max = math.min, math.max
local sets = sortedSets()
local PAGE, ALL = sets.PAGE, -1

-- `keepMs` is how long the newest entry counts, and so how long the set has to live.
local function add(key, stamp, count, keepMs)
  sets.write('ZADD', key, digits(stamp), struct.pack('<dd', stamp, count))
  sets.write('PEXPIRE', key, digits(keepMs + graceMs))
end

-- Adds up the entries in (after, upTo] onto `total`. Answers the total, and the stamp at which it reached `wanted`.
local function readEntries(state, after, upTo, total, wanted)
  repeat
    local members = sets.between(state.key .. LOG_SUFFIX, after, upTo, PAGE)
    local from = after
    for i = 1, #members do
      local stamp, count = sets.unpack(members[i])
      total, after = total + count, max(after, stamp)
      if total >= wanted then return total, stamp end
    end
  until #members < PAGE or after == from
  return total
end

-- As `readEntries`, over all the entries that follow `after`, but a whole page at a time where it can.
local function readLog(state, after, wanted)
  local first = sets.between(state.key .. LOG_SUFFIX, after, nil, 1)[1]
  if not first then return 0 end
  local total, stamp, count = 0, sets.unpack(first)
  -- Most waits end at the first entry.
  if count >= wanted then return count, stamp end
  after = max(after, stamp - 1)
  for i, page in ipairs(sets.between(state.key .. PAGES_SUFFIX, after, nil, ALL)) do
    local lastStamp, units = sets.unpack(page)
    if i == 1 then
      -- Some of this page's entries have expired.
      total, stamp = readEntries(state, after, lastStamp, 0, wanted)
      if stamp then return total, stamp end
    elseif total + units < wanted then
      total = total + units
    else
      break
    end
    after = lastStamp
  end
  return readEntries(state, after, nil, total, wanted)
end

-- The units that have expired, and the first page of their entries. The calls of one batch share the answer.
local function expiredOf(state, upTo)
  if state.expired and state.expired.upTo == upTo then return state.expired end
  local key, older = state.key .. LOG_SUFFIX, state.used - state.extra
  local page = sets.between(key, nil, upTo, PAGE)
  local units = sets.unitsOf(page)
  if #page == PAGE then
    local singleUnits = sets.countAbove(key) == older
    units = max(units, older - (singleUnits and sets.countAbove(key, upTo) or readLog(state, upTo, math.huge)))
  end
  state.expired = { upTo = upTo, units = units, page = page }
  return state.expired
end

-- One page at most: later charges drop the rest.
local function dropExpired(state, expired)
  if #expired.page == 0 then return end
  local upTo = #expired.page < PAGE and expired.upTo or sets.unpack(expired.page[PAGE])
  sets.write('ZREMRANGEBYSCORE', state.key .. LOG_SUFFIX, '-inf', digits(upTo))
  local units = min(sets.unitsOf(expired.page), state.used - state.extra)
  state.used, expired.units, expired.page = state.used - units, expired.units - units, {}
end

local function sumFullPage(state, quota, now, keepMs)
  local key, pagesKey = state.key .. LOG_SUFFIX, state.key .. PAGES_SUFFIX
  local last = sets.range(pagesKey, '-1', '-1')[1]
  local after = last and sets.unpack(last)
  if sets.countAbove(key, after) < PAGE then return end
  local members = sets.between(key, after, nil, PAGE)
  sets.write('ZREMRANGEBYSCORE', pagesKey, '-inf', digits(now - quota.windowMs))
  add(pagesKey, sets.unpack(members[PAGE]), sets.unitsOf(members), keepMs)
end

-- Moves the newest entry from the record into the set if the charge starts a new one, and drops expired entries.
local function store(state, quota, now, keepMs)
  local key = state.key .. LOG_SUFFIX
  local expired = state.used > state.extra and expiredOf(state, now - quota.windowMs)
  local adds = state.extra > 0 and state.stamp < now
  if adds and not expired then sets.write('UNLINK', key, state.key .. PAGES_SUFFIX) end
  if adds then add(key, state.stamp, state.extra, keepMs) end
  if expired then dropExpired(state, expired) end
  if adds and state.used > PAGE then sumFullPage(state, quota, now, keepMs) end
end

-- Takes up to `amount` from the first member in (after, upTo], and answers how much that was.
local function credit(key, after, upTo, amount, keepMs)
  local member = sets.between(key, after, upTo, 1)[1]
  if not member then return 0 end
  local stamp, count = sets.unpack(member)
  sets.write('ZREM', key, member)
  if count > amount then add(key, stamp, count - amount, keepMs) end
  return min(amount, count)
end

return {
  deleteSets = function(key)
    call('UNLINK', key .. LOG_SUFFIX, key .. PAGES_SUFFIX)
  end,

  used = function(state, quota, now)
    if state.stamp + quota.windowMs <= now then return 0 end
    if state.used == state.extra then return state.used end
    return max(state.used - expiredOf(state, now - quota.windowMs).units, state.extra)
  end,

  drainMs = function(state, quota, target, now)
    local _, stamp
    if state.extra <= target then _, stamp = readLog(state, now - quota.windowMs, state.inUse - target) end
    return max(1, (stamp or state.stamp) + quota.windowMs - now)
  end,

  charge = function(state, quota, cost, now, clock)
    if not state.preview then store(state, quota, now, quota.windowMs + now - clock) end
    if state.stamp < now then state.extra = 0 end
    state.extra, state.used, state.stamp = state.extra + cost, state.used + cost, now
  end,

  stampFrom = function(state, from)
    local member = state.used > state.extra and sets.between(state.key .. LOG_SUFFIX, from - 1, nil, 1)[1]
    if member then return (sets.unpack(member)) end
    return state.stamp >= from and state.stamp
  end,

  refund = function(state, quota, amount, chargedAt, now, clock)
    if chargedAt + quota.windowMs <= now then return end
    local credited, keepMs = 0, quota.windowMs + now - clock
    if state.stamp == chargedAt then
      credited = min(amount, state.extra)
      state.extra = state.extra - credited
    elseif state.used > state.extra then
      credited = credit(state.key .. LOG_SUFFIX, chargedAt - 1, chargedAt, amount, keepMs)
      if credited > 0 then credit(state.key .. PAGES_SUFFIX, chargedAt - 1, nil, credited, keepMs) end
    end
    state.used = state.used - credited
  end,
}
