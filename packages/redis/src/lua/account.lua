-- One record under one algorithm. `now` is the clock, or the last charge's time if the clock has stepped back behind it.

local function clear(record)
  record.stamp, record.used, record.extra, record.entries, record.inUse, record.expired = 0, 0, 0, '', 0, nil
end

local function drainMs(account, quota, target)
  if account.inUse <= target then return 0 end
  local now = account.stamp > clock and account.stamp or clock
  local drainedAt = now + quota.arithmetic.drainMs(account, quota, target, now)
  -- If the rule has become stricter since the last charge, the record expires before it has drained.
  if drainedAt > account.expiresAt then drainedAt = account.expiresAt end
  return drainedAt - clock < CEILING and drainedAt - clock or CEILING
end

local function waitMs(account, quota, cost)
  local capacity = quota.capacity
  if capacity == 0 or cost > capacity then return NEVER end
  return drainMs(account, quota, capacity - cost)
end

local function charge(account, quota, cost)
  if cost == 0 then return end
  if cost > CEILING - account.inUse then cost = CEILING - account.inUse end
  local now = account.stamp > clock and account.stamp or clock
  if account.inUse == 0 then
    clear(account)
    -- A first entry of no units says when the usage rose from zero.
    if not quota.holder then account.entries = struct.pack('<dd', now, 0) end
  end
  quota.arithmetic.charge(account, quota, cost, now)
  -- Only a holder that renews its slot adds less than the cost.
  account.inUse = quota.holder and quota.arithmetic.used(account, quota, now) or account.inUse + cost
  account.expiresAt = NEVER
end

local function giveBack(account, quota, amount, chargedAt)
  if not quota.holder and account.entries ~= '' then
    local since, units = struct.unpack('<dd', account.entries)
    -- Such a charge is already gone, by a reset or with time.
    if units == 0 and chargedAt < since then return end
  end
  local now = max(clock, account.stamp)
  quota.arithmetic.giveBack(account, quota, amount, chargedAt, now)
  account.inUse, account.expiresAt = quota.arithmetic.used(account, quota, now), NEVER
end

-- Answers the time until nothing is in use.
local function save(account, quota)
  local leftMs = drainMs(account, quota, 0)
  account.expiresAt = leftMs > 0 and clock + leftMs or 0
  changed[account] = clock
  return leftMs
end

-- The clock has stepped back by more than a window. The usage counts from now, so that nobody waits out the gap.
local function rewind(account, quota)
  if quota.arithmetic.rewind then
    quota.arithmetic.rewind(account, clock)
  else
    local inUse = account.inUse
    clear(account)
    charge(account, quota, inUse)
  end
  save(account, quota)
end

local function open(record, quota)
  if record.expiresAt <= clock then
    clear(record)
  else
    record.inUse = quota.arithmetic.used(record, quota, record.stamp > clock and record.stamp or clock)
    if record.stamp - clock > quota.windowMs then rewind(record, quota) end
  end
  return record
end
