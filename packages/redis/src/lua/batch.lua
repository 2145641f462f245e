-- Runs the steps in order, then writes what changed.

local quotas, steps = request[1], request[2]
local built = {}
for i = 1, #quotas do
  local given = quotas[i]
  local name, rare = given[1], given[5]
  built[name] = built[name] or builders[name]()
  local quota = {
    algorithm = name, limit = given[2], capacity = given[3], windowMs = given[4], arithmetic = built[name],
    sliceMs = floor((given[4] + 59) / 60), entryBytes = name == 'concurrency' and 24 or 16,
  }
  if rare then
    for field, value in pairs(rare) do quota[field] = value end
    quota.overdraft = rare.overdraft and quotas[rare.overdraft]
  end
  quotas[i] = quota
end

local reply, at, count = { serverMs, READ }, 1, #steps
while at < count do
  local action = steps[at]
  if graceMs > 0 then clock = steps[at + 1] end
  if action <= PEEK then
    -- Calls that differ only in their keys: the quota and cost of each rule, then each call's records.
    local size, calls, terms = steps[at + 2], steps[at + 3], at + 4
    at = terms + size * 2
    for _ = 1, calls do
      for i = 0, size - 1 do
        local index = steps[at + i]
        if not records[index] then records[index] = parse(KEYS[index], stored[index], quotas[steps[terms + i * 2]]) end
      end
      decide(action, steps, terms, at, size, quotas, reply)
      at = at + size
    end
  else
    local chargedAt, quota, amount, index = steps[at + 2], quotas[steps[at + 3]], steps[at + 4], steps[at + 5]
    if not records[index] then records[index] = parse(KEYS[index], stored[index], quota) end
    reply[#reply + 1] = amend(action, records[index], quota, amount, chargedAt)
    at = at + 6
  end
end

-- A batch with no steps is a probe, which asks whether Redis takes writes.
if next(changed) or count == 0 then
  reply[2] = repaired and REPAIRED or WROTE
  -- First, so that a full Redis refuses the whole batch.
  call('SET', KEYS[1], cmsgpack.pack(reply), 'PX', replyTtlMs)
  writeChanged()
end
return reply
