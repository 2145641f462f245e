-- Most batches consume under one plain rule of this algorithm. For them, building the functions and tables of the later
-- modules would cost more than the work, so this takes the same steps in one loop and ends the script. It writes only at
-- its end, so it can leave a batch to the later modules as soon as it meets anything unusual.
-- test/stores/parity.wide.test.ts holds the two to the same answers.

local CONSUME, READ, WROTE, USED_FOLLOWS = import('constants')
local HEADER, HEADER_BYTES, PAIR_BYTES, MARK, CEILING, SLICES_PER_WINDOW = import('constants')
local call, serverMs, stored, keepReply, quotas, steps, clockIsInjected, graceMs = import('request')

-- Such a batch has these steps: CONSUME, time, 1, number of requests, quota, cost, then each request's key.
local given = steps[1] == CONSUME and steps[3] == 1 and #steps == 6 + steps[4] and quotas[steps[5]]
if given and given[1] == 'sliding-window' and not given[5]
  and steps[6] > 0 and steps[6] <= given[3] then
  local unpackRecord, packRecord, sub = struct.unpack, struct.pack, string.sub
  local capacity, windowMs, cost, now = given[3], given[4], steps[6], clockIsInjected and steps[2] or serverMs
  local sliceMs, expiredUpTo = math.ceil(windowMs / SLICES_PER_WINDOW), now - windowMs
  local sliceStart = now - now % sliceMs
  -- Redis hashes every byte of every Lua string. So a record's entries are copied only if they change, into `kept` and
  -- `added`, and are joined only once. The reply starts with room for the first result.
  local reply, n, headers, kept, added = { serverMs, READ, 0, 0 }, 2, {}, {}, {}

  local i, last = 7, #steps
  while i <= last do
    local index = steps[i]
    local value = stored[index]
    if headers[index] then value = headers[index] .. (kept[index] or sub(value, HEADER_BYTES + 1)) .. (added[index] or '') end
    -- The live entries are those of `value` from `first` on.
    local stamp, used, extra, first, unchanged = 0, 0, 0, HEADER_BYTES + 1, false
    if value then
      if #value % PAIR_BYTES ~= HEADER_BYTES % PAIR_BYTES or #value < HEADER_BYTES then reply = nil break end
      local mark, expiresAt, blockedUntil
      mark, expiresAt, stamp, used, extra, blockedUntil = unpackRecord(HEADER, value)
      if not (mark == MARK and blockedUntil <= now and stamp <= now and extra > 0 and used >= extra and used <= CEILING) then
        reply = nil
        break
      end
      if expiresAt <= now or stamp <= expiredUpTo then
        value, used, extra = '', 0, 0
      elseif expiresAt ~= stamp + windowMs then
        -- The window has changed since the last charge.
        reply = nil
        break
      else
        while first < #value do
          local entryStamp, count = unpackRecord('<dd', value, first)
          if entryStamp > expiredUpTo then break end
          used, first = used - count, first + PAIR_BYTES
        end
        -- Then the key's expiry, which has a slice to spare, needs no change either.
        unchanged = first == HEADER_BYTES + 1 and stamp >= sliceStart
      end
    else
      value = ''
    end

    -- The stamps of the added entry, and of the oldest that holds any units.
    local usedBefore, addedAt, oldestAt = used, nil, nil
    repeat
      if used + cost <= capacity then
        if not unchanged then
          kept[index], unchanged = used == 0 and packRecord('<dd', now, 0) or sub(value, first), true
          if extra > 0 and stamp < sliceStart then added[index], addedAt, extra = packRecord('<dd', stamp, extra), stamp, 0 end
        end
        stamp, used, extra = now, used + cost, extra + cost
        reply[n + 1], reply[n + 2], n = capacity - used, windowMs, n + 2
        if used > extra then
          if not oldestAt then
            local at, count = first, 0
            while count == 0 and at < #value do oldestAt, count, at = unpackRecord('<dd', value, at) end
            if count == 0 then oldestAt = addedAt or now end
          end
          reply[n] = -1 - (oldestAt - expiredUpTo)
        end
      else
        local freedAt, left = extra + cost <= capacity and addedAt or stamp, used
        for at = first, #value, PAIR_BYTES do
          local entryStamp, count = unpackRecord('<dd', value, at)
          left = left - count
          if left + cost <= capacity then freedAt = entryStamp break end
        end
        reply[n + 1], reply[n + 2] = used < capacity and used - capacity - 1 or -1, stamp - expiredUpTo
        reply[n + 3], reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] = freedAt - expiredUpTo, 0, 0, 0, now
        n = n + 7
        if used > capacity then reply[n - 1], reply[n + 1], n = USED_FOLLOWS, used, n + 1 end
      end
      i = i + 1
    until steps[i] ~= index
    if used > usedBefore then
      reply[2], headers[index] = WROTE, packRecord(HEADER, MARK, now + windowMs, now, used, extra, 0)
    end
  end

  if reply then
    if reply[2] == WROTE then
      local ttlMs = string.format('%d', windowMs + sliceMs + graceMs)
      keepReply(reply)
      for index, header in pairs(headers) do
        if kept[index] then
          call('PSETEX', KEYS[index], ttlMs, header .. kept[index] .. (added[index] or ''))
        else
          call('SETRANGE', KEYS[index], '0', header)
        end
      end
    end
    return reply
  end
end
