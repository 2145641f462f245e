-- One record under one algorithm. `now` is the clock, or the last charge's time if the clock has stepped back behind it.

local function open(record, quota)
  if record.expiresAt <= clock then
    record.stamp, record.used, record.extra, record.entries, record.inUse = 0, 0, 0, '', 0
  else
    record.inUse = quota.arithmetic.used(record, quota, record.stamp > clock and record.stamp or clock)
  end
  return record
end

local function drainMs(account, quota, target)
  if account.inUse <= target then return 0 end
  local now = account.stamp > clock and account.stamp or clock
  local waitMs = quota.arithmetic.drainMs(account, quota, target, now) + now - clock
  return waitMs < CEILING and waitMs or CEILING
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
  quota.arithmetic.charge(account, quota, cost, now)
  -- Only a holder that renews its place adds less than the cost.
  account.inUse = quota.holder and quota.arithmetic.used(account, quota, now) or account.inUse + cost
end

local function giveBack(account, quota, amount, chargedAt)
  local now = max(clock, account.stamp)
  quota.arithmetic.giveBack(account, quota, amount, chargedAt, now)
  account.inUse = quota.arithmetic.used(account, quota, now)
end

-- Answers the time until nothing is in use.
local function save(account, quota)
  local leftMs = drainMs(account, quota, 0)
  account.expiresAt = leftMs > 0 and clock + leftMs or 0
  changed[account] = clock
  return leftMs
end
