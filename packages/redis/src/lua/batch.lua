-- Runs the batch's steps in order, writes what they changed, and returns the reply.
-- `steps` is a flat list of numbers, in which a quota is an index into `quotas` and a key is an index into KEYS:
--   requests     mode, time, number of rules, number of requests, then a quota and a cost for each rule,
--                then for each request a key for each rule
--   amendment    opcode, time, time of the original charge, quota, amount, key

local PEEK, READ, PAIR_BYTES = import('constants')
local serverMs, stored, quotas, steps, clockIsInjected = import('request')
local buildAlgorithm = import('algorithms')
local parse, changedAt, commit = import('records')
local decide, amend = import('rule-evaluator')

-- A quota comes as [algorithm, limit, capacity, windowMs], and a fifth item holds any terms that few rules have.
local algorithms = {}
for i = 1, #quotas do
  local given = quotas[i]
  local name, rare = given[1], given[5]
  local algorithm = algorithms[name] or buildAlgorithm(name)
  algorithms[name] = algorithm
  local quota = {
    algorithm = algorithm, limit = given[2], capacity = given[3], windowMs = given[4],
    entryBytes = algorithm.entryBytes or PAIR_BYTES,
  }
  if rare then
    for field, value in pairs(rare) do quota[field] = value end
    quota.overdraft = rare.overdraft and quotas[rare.overdraft]
  end
  quotas[i] = quota
end

-- `records` goes by the index in KEYS. `charges` is filled anew for each request, and starts with room for one rule.
local records, charges = {}, { false, false, false }
local reply, at, count = { serverMs, READ }, 1, #steps
while at < count do
  local opcode, clock = steps[at], clockIsInjected and steps[at + 1] or serverMs
  if opcode <= PEEK then
    local size, requests = steps[at + 2], steps[at + 3]
    at = at + 4
    for i = 1, size do
      charges[i * 3 - 2], charges[i * 3 - 1], charges[i * 3] = false, quotas[steps[at]], steps[at + 1]
      at = at + 2
    end
    for _ = 1, requests do
      for i = 1, size do
        local index = steps[at]
        if not records[index] then records[index] = parse(KEYS[index], stored[index], charges[i * 3 - 1].entryBytes) end
        charges[i * 3 - 2], at = records[index], at + 1
      end
      decide(opcode, charges, size, clock, reply)
    end
  else
    local chargedAt, quota, amount, index = steps[at + 2], quotas[steps[at + 3]], steps[at + 4], steps[at + 5]
    if not records[index] then records[index] = parse(KEYS[index], stored[index], quota.entryBytes) end
    local n, answer, used, refunded, now = #reply, amend(opcode, records[index], quota, amount, chargedAt, clock)
    reply[n + 1] = used and -2 - answer or answer
    if used then reply[n + 2], reply[n + 3], reply[n + 4] = used, refunded, now end
    at = at + 6
  end
end

-- A batch with no steps is a probe, which asks whether Redis takes writes.
if next(changedAt) or count == 0 then commit(reply) end
return reply
