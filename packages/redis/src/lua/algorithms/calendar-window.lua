-- `extra` is the time at which the counted period ends. Lua has no time zones, so the caller sends `boundaries`.

local min, max = math.min, math.max

local function periodEnd(quota, time)
  for _, boundary in ipairs(quota.boundaries) do
    if boundary > time then return boundary end
  end
  return time + (quota.longestMs or quota.windowMs)
end

-- Earlier than `extra` if the rule has changed to a shorter period since the last charge.
local function countedUntil(state, quota)
  if quota.assumed then return state.extra end
  for _, boundary in ipairs(quota.boundaries) do
    if boundary > state.stamp then return min(boundary, state.extra) end
  end
  return state.extra
end

return {
  used = function(state, quota, now)
    return now < countedUntil(state, quota) and state.used or 0
  end,

  drainMs = function(state, quota, _, now)
    return countedUntil(state, quota) - now
  end,

  charge = function(state, quota, cost, now)
    local known = not quota.assumed and now < quota.boundaries[#quota.boundaries]
    if known or state.inUse == 0 then state.extra = periodEnd(quota, now) end
    state.used, state.stamp = state.inUse + cost, now
  end,

  refund = function(state, quota, amount, chargedAt, now)
    if quota.assumed or periodEnd(quota, chargedAt) > now then state.used = max(0, state.used - amount) end
  end,
}
