-- Nearly every call is one plain rule that has room. This admits it in the same steps as ledger.lua and account.lua,
-- without their calls and tables, which would double the time. It answers false for the ledger to take over.

local function admit(record, quota, cost, reply)
  if record.blockedUntil > clock or record.stamp > clock then return false end
  local arithmetic, inUse = quota.arithmetic, 0
  if record.expiresAt > clock then
    inUse = arithmetic.used(record, quota, clock)
  else
    record.stamp, record.used, record.extra, record.entries = 0, 0, 0, ''
  end
  local remaining = quota.capacity - inUse - cost
  if remaining < 0 then return false end
  record.inUse = inUse
  arithmetic.charge(record, quota, cost, clock)
  local resetMs = arithmetic.drainMs(record, quota, 0, clock)
  if resetMs > CEILING then resetMs = CEILING end
  record.expiresAt, changed[record] = clock + resetMs, clock
  local n = #reply
  reply[n + 1], reply[n + 2] = remaining, resetMs
  return true
end
