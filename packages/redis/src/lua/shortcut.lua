-- Most batches are one plain rule of the default algorithm. For them the functions and tables of the rest of the script
-- would cost more than the work, so this takes the same steps in one loop. It writes only at its end, and leaves
-- a batch with anything unusual in it to the rest. test/stores/parity.test.ts holds the two to the same answers.

local run = request[2]
local given = run[1] == CONSUME and run[3] == 1 and #run == 6 + run[4] and request[1][run[5]]
if given and given[1] == 'sliding-window' and not given[5]
  and run[6] > 0 and run[6] <= given[3] then
  local unpackRecord, packRecord, sub = struct.unpack, struct.pack, string.sub
  local capacity, windowMs, cost, now = given[3], given[4], run[6], graceMs > 0 and run[2] or clock
  local sliceStart, expiredUpTo = now - now % math.ceil(windowMs / 60), now - windowMs
  local reply, n, headers, tails = { serverMs, READ }, 2, {}, {}

  for i = 7, #run do
    local index = run[i]
    local value, entries = headers[index] or stored[index], tails[index] or ''
    local stamp, used, extra = 0, 0, 0
    if value then
      if #value % 16 ~= HEADER_BYTES % 16 or #value < HEADER_BYTES then reply = nil break end
      local mark, expiresAt, blockedUntil
      mark, expiresAt, stamp, used, extra, blockedUntil = unpackRecord(HEADER, value)
      if not (mark == MARK and blockedUntil <= now and stamp <= now and extra > 0 and used >= extra and used <= 1e15) then
        reply = nil
        break
      end
      if expiresAt <= now or stamp <= expiredUpTo then
        used, extra = 0, 0
      elseif #value > HEADER_BYTES then
        local at = HEADER_BYTES + 1
        while at < #value do
          local entryStamp, count = unpackRecord('<dd', value, at)
          if entryStamp > expiredUpTo then break end
          used, at = used - count, at + 16
        end
        entries = sub(value, at)
      end
    end

    if used + cost <= capacity then
      if extra > 0 and stamp < sliceStart then entries, extra = entries .. packRecord('<dd', stamp, extra), 0 end
      headers[index], tails[index] = packRecord(HEADER, MARK, now + windowMs, now, used + cost, extra + cost, 0), entries
      reply[2], reply[n + 1], reply[n + 2], n = WROTE, capacity - used - cost, windowMs, n + 2
    else
      local freedAt, left = stamp, used
      for at = 1, #entries, 16 do
        local entryStamp, count = unpackRecord('<dd', entries, at)
        left = left - count
        if left + cost <= capacity then freedAt = entryStamp break end
      end
      reply[n + 1], reply[n + 2] = used < capacity and used - capacity - 1 or -1, stamp - expiredUpTo
      reply[n + 3], reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] = freedAt - expiredUpTo, 0, 0, 0, now
      n = n + 7
    end
  end

  if reply then
    if reply[2] == WROTE then
      local call, ttlMs = redis.call, string.format('%d', windowMs + graceMs)
      call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', replyTtlMs)
      for index, header in pairs(headers) do call('PSETEX', KEYS[index], ttlMs, header .. tails[index]) end
    end
    return reply
  end
end
