-- Loads and stores records. A batch reads each record once and writes it once. docs/formats.md gives the layout.

local HEADER, HEADER_BYTES, MARK, SLICES_PER_WINDOW, WROTE, REPAIRED = import('constants')
local call, keepReply, graceMs = import('request')
local digits = import('writing')

-- For each record that has to be written, the time of its last change.
local changedAt = {}
local foundDamage = false
-- A shorter record costs little more to write whole than in part.
local LONG_BYTES = 128

-- `value` is what Redis holds under `key`, if anything. `entryBytes` is the size of one of the record's entries.
local function parse(key, value, entryBytes)
  if value and #value >= HEADER_BYTES and (#value - HEADER_BYTES) % entryBytes == 0 then
    local mark, expiresAt, stamp, used, extra, blockedUntil = struct.unpack(HEADER, value)
    local sum = expiresAt + stamp + used + extra + blockedUntil
    if mark == MARK and used >= 0 and sum >= 0 and sum <= 9e15 then
      local entries = #value > HEADER_BYTES and string.sub(value, HEADER_BYTES + 1) or ''
      local record = {
        key = key, expiresAt = expiresAt, stamp = stamp, used = used, extra = extra, entries = entries,
        blockedUntil = blockedUntil, inUse = 0,
      }
      if #value >= LONG_BYTES then record.loaded = { entries, expiresAt, stamp, blockedUntil } end
      return record
    end
  end
  -- A damaged value reads as a new key, and the next charge replaces it.
  if value then foundDamage = true end
  return { key = key, expiresAt = 0, stamp = 0, used = 0, extra = 0, entries = '', blockedUntil = 0, inUse = 0 }
end

-- Whether a long record has kept its entries and has moved on only within one slice, which its key's expiry has to spare.
local function onlyHeaderChanged(record, sliceMs)
  if not record.loaded or sliceMs == 0 then return false end
  local entries, expiresAt, stamp, blockedUntil = unpack(record.loaded)
  return record.entries == entries and record.blockedUntil == blockedUntil
    and record.expiresAt - record.stamp == expiresAt - stamp
    and record.stamp >= stamp and record.stamp - record.stamp % sliceMs <= stamp
end

-- Sets the reply's status and keeps the reply, then writes the records that have changed.
local function commit(reply)
  reply[2] = foundDamage and REPAIRED or WROTE
  keepReply(reply)
  local pack, ceil = struct.pack, math.ceil
  for record, clock in pairs(changedAt) do
    local leftMs = (record.expiresAt > record.blockedUntil and record.expiresAt or record.blockedUntil) - clock
    if leftMs > 0 then
      local header = pack(HEADER, MARK, record.expiresAt, record.stamp, record.used, record.extra, record.blockedUntil)
      -- The key lives one slice longer, so that a charge within that slice can leave the expiry alone.
      local spareMs = record.expiresAt > record.stamp and ceil((record.expiresAt - record.stamp) / SLICES_PER_WINDOW) or 0
      if onlyHeaderChanged(record, spareMs) then
        -- The append-only file and the replicas are spared the entries.
        call('SETRANGE', record.key, '0', header)
      else
        call('SET', record.key, header .. record.entries, 'PX', digits(leftMs + spareMs + graceMs))
      end
    else
      call('UNLINK', record.key)
    end
  end
end

export(parse, changedAt, commit)
