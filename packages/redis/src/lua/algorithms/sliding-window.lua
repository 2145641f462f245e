-- `used` is the sum of all entries, and the newest is (`stamp`, `extra`).
-- `entries` holds the older ones, oldest first, as packed pairs of stamp and count.

local PAIR_BYTES, SLICES_PER_WINDOW = import('constants')

local ceil = math.ceil

-- The position of the first live entry, and what is in use from there on.
local function firstLive(state, expiredUpTo)
  local entries, used, at = state.entries, state.used, 1
  while at < #entries do
    local stamp, count = struct.unpack('<dd', entries, at)
    if stamp > expiredUpTo then break end
    used, at = used - count, at + PAIR_BYTES
  end
  return at, used
end

return {
  used = function(state, quota, now)
    if state.stamp + quota.windowMs <= now then return 0 end
    if state.entries == '' then return state.used end
    local _, used = firstLive(state, now - quota.windowMs)
    return used
  end,

  drainMs = function(state, quota, target, now)
    if state.extra <= target then
      local used = state.used
      for at = 1, #state.entries, PAIR_BYTES do
        local stamp, count = struct.unpack('<dd', state.entries, at)
        used = used - count
        if used <= target then return stamp + quota.windowMs - now end
      end
    end
    return state.stamp + quota.windowMs - now
  end,

  charge = function(state, quota, cost, now)
    if state.used ~= state.inUse then
      local at, used = firstLive(state, now - quota.windowMs)
      state.entries, state.used = string.sub(state.entries, at), used
    end
    if state.extra > 0 and state.stamp < now - now % ceil(quota.windowMs / SLICES_PER_WINDOW) then
      state.entries = state.entries .. struct.pack('<dd', state.stamp, state.extra)
      state.extra = 0
    end
    state.extra, state.used, state.stamp = state.extra + cost, state.used + cost, now
  end,

  stampFrom = function(state, from)
    for at = 1, #state.entries, PAIR_BYTES do
      local stamp, count = struct.unpack('<dd', state.entries, at)
      if stamp >= from and count > 0 then return stamp end
    end
    return state.stamp >= from and state.stamp
  end,

  refund = function(state, quota, amount, chargedAt, now)
    if chargedAt + quota.windowMs <= now then return end
    local sliceMs = ceil(quota.windowMs / SLICES_PER_WINDOW)
    local sliceEnd = chargedAt - chargedAt % sliceMs + sliceMs
    if state.stamp >= chargedAt and state.stamp < sliceEnd then
      local credit = math.min(amount, state.extra)
      state.extra, state.used = state.extra - credit, state.used - credit
      return
    end
    local entries = state.entries
    for at = #entries - PAIR_BYTES + 1, 1, -PAIR_BYTES do
      local stamp, count = struct.unpack('<dd', entries, at)
      if stamp < chargedAt or count == 0 then return end
      if stamp < sliceEnd then
        local credit = math.min(amount, count)
        local kept = count > credit and struct.pack('<dd', stamp, count - credit) or ''
        state.entries = string.sub(entries, 1, at - 1) .. kept .. string.sub(entries, at + PAIR_BYTES)
        state.used = state.used - credit
        return
      end
    end
  end,
}
