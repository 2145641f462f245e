-- The sliding window with slices of a millisecond. A log can be long, so the older entries are in a sorted set beside
-- the record, scored by stamp, each a packed pair of stamp and count. `used > extra` says that there are any.

builders['sliding-log'] = function()
  local PAGE = 200

  -- A set that is missing or damaged reads as empty, which only makes its entries count for longer.
  local function read(state, ...)
    local members = redis.pcall('ZRANGE', state.key .. ':log', ...)
    return members.err and {} or members
  end

  local function write(state, command, ...)
    if state.trial then return end
    checkRoom()
    local reply = redis.pcall(command, state.key .. ':log', ...)
    if type(reply) == 'table' and reply.err then
      if not string.find(reply.err, 'WRONGTYPE') then error(reply) end
      redis.call('UNLINK', state.key .. ':log')
    end
  end

  local function entry(member)
    if #member ~= 16 then return 0, 0 end
    return struct.unpack('<dd', member)
  end

  local function used(state, quota, now)
    if state.stamp + quota.windowMs <= now then return 0 end
    local live = state.used
    if live == state.extra or state.trial then return live end
    for _, member in ipairs(read(state, '-inf', digits(now - quota.windowMs), 'BYSCORE')) do
      local _, count = entry(member)
      live = live - count
    end
    return max(live, state.extra)
  end

  local function add(state, quota, stamp, count, now)
    write(state, 'ZADD', digits(stamp), struct.pack('<dd', stamp, count))
    write(state, 'PEXPIRE', digits(quota.windowMs + now - clock + graceMs))
  end

  return {
    used = used,

    drainMs = function(state, quota, target, now)
      local left, first = state.used, 0
      while state.extra <= target do
        -- Most waits end at the first entry.
        local last = first == 0 and 0 or first + PAGE
        local members = read(state, digits(first), digits(last))
        if #members == 0 then break end
        for _, member in ipairs(members) do
          local stamp, count = entry(member)
          left = left - count
          if left <= target then return max(1, stamp + quota.windowMs - now) end
        end
        first = last + 1
      end
      return state.stamp + quota.windowMs - now
    end,

    charge = function(state, quota, cost, now)
      if state.stamp + quota.windowMs <= now then state.used, state.extra = 0, 0 end
      if state.used > state.inUse then write(state, 'ZREMRANGEBYSCORE', '-inf', digits(now - quota.windowMs)) end
      state.used = state.inUse
      if state.extra > 0 and state.stamp < now then
        if state.used == state.extra then write(state, 'UNLINK') end
        add(state, quota, state.stamp, state.extra, now)
        state.extra = 0
      end
      state.extra, state.used, state.stamp = state.extra + cost, state.used + cost, now
    end,

    giveBack = function(state, quota, amount, chargedAt, now)
      if chargedAt + quota.windowMs <= now then return end
      if state.stamp == chargedAt then
        local credit = min(amount, state.extra)
        state.extra, state.used = state.extra - credit, state.used - credit
        return
      end
      local member = state.used > state.extra and read(state, digits(chargedAt), digits(chargedAt), 'BYSCORE')[1]
      if not member then return end
      local _, count = entry(member)
      local credit = min(amount, count)
      if count > credit then add(state, quota, chargedAt, count - credit, now) end
      write(state, 'ZREM', member)
      state.used = state.used - credit
    end,
  }
end
