-- Runs the steps in order, then writes what changed.

local INJECTED_CLOCK_GRACE_MS = 30000
local request = cjson.decode(ARGV[2])
local quotas, steps = request.quotas, request.steps
if request.ownClock then graceMs = INJECTED_CLOCK_GRACE_MS end

local built = {}
local function prepare(quota)
  built[quota.algorithm] = built[quota.algorithm] or builders[quota.algorithm]()
  quota.arithmetic = built[quota.algorithm]
  quota.sliceMs = math.ceil(quota.windowMs / 60)
  quota.entryBytes = quota.algorithm == 'concurrency' and 24 or 16
  if quota.overdraft then prepare(quota.overdraft) end
end
for _, quota in ipairs(quotas) do prepare(quota) end

-- A step is its action, its time if the clock is injected, its length or receipt, and then its charges.
local reply, at, count = { serverMs, READ }, 1, #steps
while at < count do
  local action, first = steps[at], at + 3
  if graceMs > 0 then clock = steps[at + 1] end
  local last = action <= PEEK and first + steps[at + 2] * 3 - 1 or first + 2
  for each = first, last, 3 do
    local index = steps[each]
    if not records[index] then records[index] = parse(KEYS[index], stored[index], quotas[steps[each + 1]]) end
  end
  if action <= PEEK then
    decide(action, steps, first, last, quotas, reply)
  else
    reply[#reply + 1] = amend(action, records[steps[first]], quotas[steps[first + 1]], steps[first + 2], steps[at + 2])
  end
  at = last + 1
end

-- A batch with no steps is a probe, which asks whether Redis takes writes.
if next(changed) or count == 0 then
  reply[2] = repaired and REPAIRED or WROTE
  -- First, so that a full Redis refuses the whole batch. A copy that comes after the deadline needs no memory of it.
  redis.call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', digits(deadlineMs - serverMs + 1000))
  writeChanged()
end
return reply
