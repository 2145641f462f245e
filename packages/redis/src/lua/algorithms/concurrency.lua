-- `entries` holds three packed numbers for each holder: the end of its lease, its slots, and its identity.
-- Once there are too many to rewrite on each call, they move to a sorted set of packed pairs of identity and slots.
-- One entry then stands for the whole set, with its last lease end and all of its slots, until the set is empty.
-- A score is the end of the lease plus `extra`, so that one addition moves every lease when the clock steps back.

local HOLDERS_SUFFIX = import('constants')
local call, graceMs = import('request')
local digits = import('writing')
local sortedSets = import('sorted-set')

local max = math.max
local ENTRY, MOST_ENTRIES, WHOLE_SET = '<ddd', 128, 0
local built

-- Most keys have few holders, and never need the functions for sets.
local function sets()
  built = built or sortedSets()
  return built
end

-- The slots of the set whose leases have ended, and the first page of their holders, which holds `pageUnits`.
local function expiredOf(state, setUnits, now)
  if state.expired and state.expired.upTo == now then return state.expired end
  local key, upTo, PAGE = state.key .. HOLDERS_SUFFIX, now + state.extra, sets().PAGE
  local firstEnd = sets().range(key, '0', '0', 'WITHSCORES')[2]
  local page = firstEnd and tonumber(firstEnd) <= upTo and sets().between(key, nil, upTo, PAGE) or {}
  -- A set that Redis has evicted holds nothing.
  local pageUnits = firstEnd and sets().unitsOf(page) or setUnits
  local units = pageUnits
  if #page == PAGE then
    local live = sets().countAbove(key, upTo)
    if live <= PAGE then
      units = setUnits - sets().unitsOf(sets().between(key, upTo, nil, PAGE))
    else
      -- Each further holder has at least one slot. Any more come free as later calls drop those holders.
      units = pageUnits + sets().countAbove(key) - live - PAGE
    end
  end
  state.expired = { upTo = now, units = units, page = page, pageUnits = pageUnits }
  return state.expired
end

-- The live entries of all other holders, and the slots of the set if there is one.
local function othersAlive(entries, holder, now)
  local kept, setUnits = {}, nil
  for at = 1, #entries, 24 do
    local leaseEnd, units, identity = struct.unpack(ENTRY, entries, at)
    if leaseEnd > now and identity == WHOLE_SET then
      setUnits = units
    elseif leaseEnd > now and identity ~= holder then
      kept[#kept + 1] = string.sub(entries, at, at + 23)
    end
  end
  return kept, setUnits
end

local function moveToSet(state, entries)
  local members, total = {}, 0
  sets().write('UNLINK', state.key .. HOLDERS_SUFFIX)
  for i, entry in ipairs(entries) do
    local leaseEnd, units, identity = struct.unpack(ENTRY, entry)
    members[#members + 1], members[#members + 2] = digits(leaseEnd + state.extra), struct.pack('<dd', identity, units)
    total = total + units
    if i % sets().PAGE == 0 or i == #entries then
      sets().write('ZADD', state.key .. HOLDERS_SUFFIX, unpack(members))
      members = {}
    end
  end
  state.expired = nil
  return total
end

-- Gives the holder a lease until `leaseEnd`, or with none removes it. Answers the entry that stands for the set.
local function updateSet(state, setUnits, holder, units, leaseEnd, now, clock)
  local key, member, write = state.key .. HOLDERS_SUFFIX, struct.pack('<dd', holder, units), sets().write
  local expired = expiredOf(state, setUnits, now)
  if #expired.page > 0 then write('ZREM', key, unpack(expired.page)) end
  setUnits, expired.units = setUnits - expired.pageUnits, expired.units - expired.pageUnits
  expired.page, expired.pageUnits = {}, 0
  -- This holder may be one of the expired that are left, so they have to be counted again.
  if expired.units > 0 then state.expired = nil end
  if leaseEnd then
    setUnits = setUnits + units * write('ZADD', key, digits(leaseEnd + state.extra), member)
  else
    setUnits = setUnits - units * write('ZREM', key, member)
  end
  local lastScore = sets().range(key, '-1', '-1', 'WITHSCORES')[2]
  if not lastScore then return '' end
  local lastEnd = lastScore - state.extra
  if leaseEnd then write('PEXPIRE', key, digits(lastEnd - clock + graceMs)) end
  return struct.pack(ENTRY, lastEnd, setUnits, WHOLE_SET)
end

local function update(state, holder, units, leaseEnd, now, clock)
  local kept, setUnits = othersAlive(state.entries, holder, now)
  if not setUnits and #kept >= MOST_ENTRIES then setUnits, kept = moveToSet(state, kept), {} end
  if setUnits then
    kept[#kept + 1] = updateSet(state, setUnits, holder, units, leaseEnd, now, clock)
  elseif leaseEnd then
    kept[#kept + 1] = struct.pack(ENTRY, leaseEnd, units, holder)
  end
  state.entries = table.concat(kept)
end

return {
  holdsSlots = true,
  entryBytes = 24,

  deleteSets = function(key)
    call('UNLINK', key .. HOLDERS_SUFFIX)
  end,

  used = function(state, _, now)
    local used = 0
    for at = 1, #state.entries, 24 do
      local leaseEnd, units, identity = struct.unpack(ENTRY, state.entries, at)
      if leaseEnd > now then
        used = used + (identity == WHOLE_SET and max(0, units - expiredOf(state, units, now).units) or units)
      end
    end
    return used
  end,

  drainMs = function(state, _, _, now)
    local lastEnd = now
    for at = 1, #state.entries, 24 do lastEnd = max(lastEnd, (struct.unpack('<d', state.entries, at))) end
    return lastEnd - now
  end,

  charge = function(state, quota, cost, now, clock)
    if state.preview then
      state.entries = state.entries .. struct.pack(ENTRY, now + quota.windowMs, cost, quota.holder)
    else
      update(state, quota.holder, cost, now + quota.windowMs, now, clock)
    end
    state.stamp = now
  end,

  refund = function(state, quota, amount, _, now, clock)
    update(state, quota.holder, amount, nil, now, clock)
  end,

  rewind = function(state, now)
    local gapMs, moved = state.stamp - now, {}
    for at = 1, #state.entries, 24 do
      local leaseEnd, units, identity = struct.unpack(ENTRY, state.entries, at)
      moved[#moved + 1] = struct.pack(ENTRY, leaseEnd - gapMs, units, identity)
    end
    state.entries, state.extra, state.stamp, state.expired = table.concat(moved), state.extra + gapMs, now, nil
  end,
}
