-- `used` counts the window in which `stamp` lies, and `extra` the one before it.

local mulDiv = import('exact')

local function counts(state, windowMs, now)
  local start = now - now % windowMs
  local leftMs = start + windowMs - now
  if state.stamp >= start then return state.used, state.extra, leftMs end
  return 0, state.stamp >= start - windowMs and state.used or 0, leftMs
end

return {
  used = function(state, quota, now)
    local current, previous, leftMs = counts(state, quota.windowMs, now)
    return current + mulDiv(previous, leftMs, quota.windowMs - 1, quota.windowMs)
  end,

  drainMs = function(state, quota, target, now)
    local windowMs = quota.windowMs
    local current, previous, leftMs = counts(state, windowMs, now)
    if current > target then return leftMs + windowMs - mulDiv(target, windowMs, 0, current) end
    return leftMs - mulDiv(target - current, windowMs, 0, previous)
  end,

  charge = function(state, quota, cost, now)
    local current, previous = counts(state, quota.windowMs, now)
    state.extra, state.used, state.stamp = previous, current + cost, now
  end,

  refund = function(state, quota, amount, chargedAt, now)
    local start = chargedAt - chargedAt % quota.windowMs
    if chargedAt + quota.windowMs <= now or state.stamp < start then return end
    if state.stamp < start + quota.windowMs then
      state.used = math.max(0, state.used - amount)
    else
      state.extra = math.max(0, state.extra - amount)
    end
  end,
}
