-- What is in use at `stamp` is `used + extra / window`.

local CEILING = import('constants')
local mulDiv = import('exact')

local min, max = math.min, math.max

-- What is in use now, as a whole part and a fraction in [0, window). The whole is negative for a full bucket.
local function level(state, quota, now)
  local refill, refillFraction = mulDiv(now - state.stamp, quota.limit, 0, quota.windowMs)
  local whole, fraction = state.used - refill, min(state.extra, quota.windowMs - 1) - refillFraction
  if fraction < 0 then return whole - 1, fraction + quota.windowMs end
  return whole, fraction
end

return {
  used = function(state, quota, now)
    if state.used == 0 and state.extra == 0 then return 0 end
    local whole, fraction = level(state, quota, now)
    return max(0, whole + (fraction > 0 and 1 or 0))
  end,

  drainMs = function(state, quota, target, now)
    if quota.limit == 0 then return CEILING end
    local whole, fraction = level(state, quota, now)
    return (mulDiv(whole - target, quota.windowMs, fraction + quota.limit - 1, quota.limit))
  end,

  charge = function(state, quota, cost, now)
    local whole, fraction = 0, 0
    if state.inUse > 0 then whole, fraction = level(state, quota, now) end
    state.used, state.extra, state.stamp = whole + cost, fraction, now
  end,

  refund = function(state, quota, amount, chargedAt, now)
    if chargedAt + quota.windowMs <= now then return end
    if amount > state.used then state.extra = 0 end
    state.used = max(0, state.used - amount)
  end,
}
