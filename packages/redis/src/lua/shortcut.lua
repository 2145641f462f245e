-- Most batches are one plain rule of the default algorithm. For them the functions and tables of the rest of the script
-- would cost more than the work, so this takes the same steps in one loop. It writes only at its end, and leaves
-- a batch with anything unusual in it to the rest. test/stores/parity.test.ts holds the two to the same answers.

local run = request[2]
local given = run[1] == CONSUME and run[3] == 1 and #run == 6 + run[4] and request[1][run[5]]
if given and given[1] == 'sliding-window' and not given[5]
  and run[6] > 0 and run[6] <= given[3] then
  local unpackRecord, packRecord, sub = struct.unpack, struct.pack, string.sub
  local capacity, windowMs, cost, now = given[3], given[4], run[6], graceMs > 0 and run[2] or clock
  local sliceMs, expiredUpTo = math.ceil(windowMs / 60), now - windowMs
  local sliceStart = now - now % sliceMs
  -- Redis hashes every byte of every Lua string, so a record's entries are copied only if they change, into `tails`.
  local reply, n, headers, tails = { serverMs, READ }, 2, {}, {}

  local i, last = 7, #run
  while i <= last do
    local index = run[i]
    local value, tail = stored[index], tails[index]
    if headers[index] then value = headers[index] .. (tail or sub(value, HEADER_BYTES + 1)) end
    -- The live entries are those of `value` from `first` on.
    local stamp, used, extra, first, unchanged = 0, 0, 0, HEADER_BYTES + 1, false
    if value then
      if #value % 16 ~= HEADER_BYTES % 16 or #value < HEADER_BYTES then reply = nil break end
      local mark, expiresAt, blockedUntil
      mark, expiresAt, stamp, used, extra, blockedUntil = unpackRecord(HEADER, value)
      if not (mark == MARK and blockedUntil <= now and stamp <= now and extra > 0 and used >= extra and used <= 1e15) then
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
          used, first = used - count, first + 16
        end
        -- Then the key's expiry, which has a slice to spare, needs no change either.
        unchanged = first == HEADER_BYTES + 1 and stamp >= sliceStart
      end
    else
      value = ''
    end

    local usedBefore = used
    repeat
      if used + cost <= capacity then
        if not unchanged then
          tail = used == 0 and packRecord('<dd', now, 0) or sub(value, first)
          if extra > 0 and stamp < sliceStart then tail, extra = tail .. packRecord('<dd', stamp, extra), 0 end
          value, first, unchanged, tails[index] = tail, 1, true, tail
        end
        stamp, used, extra = now, used + cost, extra + cost
        reply[n + 1], reply[n + 2], n = capacity - used, windowMs, n + 2
      else
        local freedAt, left = stamp, used
        for at = first, #value, 16 do
          local entryStamp, count = unpackRecord('<dd', value, at)
          left = left - count
          if left + cost <= capacity then freedAt = entryStamp break end
        end
        reply[n + 1], reply[n + 2] = used < capacity and used - capacity - 1 or -1, stamp - expiredUpTo
        reply[n + 3], reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] = freedAt - expiredUpTo, 0, 0, 0, now
        n = n + 7
      end
      i = i + 1
    until run[i] ~= index
    if used > usedBefore then
      reply[2], headers[index] = WROTE, packRecord(HEADER, MARK, now + windowMs, now, used, extra, 0)
    end
  end

  if reply then
    if reply[2] == WROTE then
      local ttlMs = string.format('%d', windowMs + sliceMs + graceMs)
      call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', replyTtlMs)
      for index, header in pairs(headers) do
        local tail = tails[index]
        if tail then call('PSETEX', KEYS[index], ttlMs, header .. tail) else call('SETRANGE', KEYS[index], '0', header) end
      end
    end
    return reply
  end
end
