-- Loads and stores records. A batch reads each record once and writes it once. docs/redis.md gives the layout.

local HEADER, HEADER_BYTES, MARK, SLICES_PER_WINDOW, WROTE, REPAIRED = import('constants')
local call, replyTtlMs, graceMs = import('request')
local digits = import('writing')

-- For each record that has to be written, the time of its last change.
local changedAt = {}
local foundDamage = false

-- `value` is what Redis holds under `key`, if anything. `entryBytes` is the size of one of the record's entries.
local function parse(key, value, entryBytes)
  if value and #value >= HEADER_BYTES and (#value - HEADER_BYTES) % entryBytes == 0 then
    local mark, expiresAt, stamp, used, extra, blockedUntil = struct.unpack(HEADER, value)
    local sum = expiresAt + stamp + used + extra + blockedUntil
    if mark == MARK and used >= 0 and sum >= 0 and sum <= 9e15 then
      local entries = #value > HEADER_BYTES and string.sub(value, HEADER_BYTES + 1) or ''
      return {
        key = key, expiresAt = expiresAt, stamp = stamp, used = used, extra = extra, entries = entries,
        blockedUntil = blockedUntil, inUse = 0,
      }
    end
  end
  -- A damaged value reads as a new key, and the next charge replaces it.
  if value then foundDamage = true end
  return { key = key, expiresAt = 0, stamp = 0, used = 0, extra = 0, entries = '', blockedUntil = 0, inUse = 0 }
end

-- Sets the reply's status and keeps the reply, then writes the records that have changed.
local function commit(reply)
  reply[2] = foundDamage and REPAIRED or WROTE
  -- This goes first, so that a full Redis refuses the whole batch.
  call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', replyTtlMs)
  local pack, ceil = struct.pack, math.ceil
  for record, clock in pairs(changedAt) do
    local leftMs = (record.expiresAt > record.blockedUntil and record.expiresAt or record.blockedUntil) - clock
    if leftMs > 0 then
      local header = pack(HEADER, MARK, record.expiresAt, record.stamp, record.used, record.extra, record.blockedUntil)
      -- The key lives one slice longer, so that the shortcut can charge within that slice and leave the expiry alone.
      local spareMs = record.expiresAt > record.stamp and ceil((record.expiresAt - record.stamp) / SLICES_PER_WINDOW) or 0
      call('SET', record.key, header .. record.entries, 'PX', digits(leftMs + spareMs + graceMs))
    else
      call('UNLINK', record.key)
    end
  end
end

export(parse, changedAt, commit)
