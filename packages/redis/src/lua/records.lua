-- A record is read once and written once in a batch. docs/redis.md gives its layout.

local records, changed, repaired = {}, {}, false
local unpackRecord, packRecord = struct.unpack, struct.pack

local function parse(key, value, quota)
  if value and #value >= HEADER_BYTES and (#value - HEADER_BYTES) % quota.entryBytes == 0 then
    local mark, expiresAt, stamp, used, extra, blockedUntil = unpackRecord(HEADER, value)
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
  if value then repaired = true end
  return { key = key, expiresAt = 0, stamp = 0, used = 0, extra = 0, entries = '', blockedUntil = 0, inUse = 0 }
end

local function writeChanged()
  for record, changedAt in pairs(changed) do
    local leftMs = (record.expiresAt > record.blockedUntil and record.expiresAt or record.blockedUntil) - changedAt
    if leftMs > 0 then
      local header = packRecord(HEADER, MARK, record.expiresAt, record.stamp, record.used, record.extra, record.blockedUntil)
      -- A slice to spare, within which shortcut.lua can charge without touching the expiry.
      local spareMs = max(0, math.ceil((record.expiresAt - record.stamp) / 60))
      call('SET', record.key, header .. record.entries, 'PX', digits(leftMs + spareMs + graceMs))
    else
      call('UNLINK', record.key)
    end
  end
end
