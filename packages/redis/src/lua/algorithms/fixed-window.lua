-- `extra` is the time at which the window opened.

return {
  used = function(state, quota, now)
    return now < state.extra + quota.windowMs and state.used or 0
  end,

  drainMs = function(state, quota, _, now)
    return state.extra + quota.windowMs - now
  end,

  charge = function(state, quota, cost, now)
    if state.inUse == 0 then state.extra = quota.aligned and now - now % quota.windowMs or now end
    state.used, state.stamp = state.used + cost, now
  end,

  refund = function(state, _, amount, chargedAt)
    if chargedAt >= state.extra then state.used = math.max(0, state.used - amount) end
  end,
}
