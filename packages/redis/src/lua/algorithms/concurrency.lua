-- `entries` holds three packed numbers for each holder: the end of its lease, its places, and its identity.

builders['concurrency'] = function()
  local function othersAlive(entries, holder, now)
    local kept = {}
    for at = 1, #entries, 24 do
      local leaseEnd, _, identity = struct.unpack('<ddd', entries, at)
      if leaseEnd > now and identity ~= holder then kept[#kept + 1] = string.sub(entries, at, at + 23) end
    end
    return table.concat(kept)
  end

  return {
    used = function(state, _, now)
      local used = 0
      for at = 1, #state.entries, 24 do
        local leaseEnd, places = struct.unpack('<dd', state.entries, at)
        if leaseEnd > now then used = used + places end
      end
      return used
    end,

    drainMs = function(state, _, _, now)
      local lastEnd = now
      for at = 1, #state.entries, 24 do lastEnd = max(lastEnd, (struct.unpack('<d', state.entries, at))) end
      return lastEnd - now
    end,

    charge = function(state, quota, cost, now)
      local place = struct.pack('<ddd', now + quota.windowMs, cost, quota.holder)
      state.entries, state.stamp = othersAlive(state.entries, quota.holder, now) .. place, now
    end,

    giveBack = function(state, quota, _, _, now)
      state.entries = othersAlive(state.entries, quota.holder, now)
    end,
  }
end
