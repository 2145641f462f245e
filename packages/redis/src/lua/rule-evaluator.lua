-- Decides requests: blocks, overdrafts, shadow rules, and charging every rule or none. `RuleEvaluator` does the same in
-- TypeScript. `clock` is the time of the step.

local CONSUME, ATTEMPT, PEEK, FORCE, REFUND_OVERDRAFT, FORGIVE, CONFIRM, BLOCK, RESET = import('constants')
local REPLICATE, REPLICATE_OVERDRAFT, BLOCK_ONCE, EXTEND_BLOCK, REFUND_FROM, SKIP, SOFT, USED_FOLLOWS = import('constants')
local BLOCK_SUFFIX, OVERDRAFT_SUFFIX, CONFIRMED_SUFFIX, LOCKOUTS_SUFFIX, PAIR_BYTES = import('constants')
local CONCURRENCY_HINT_MS, IN_FLIGHT_FOR_MS, IN_FLIGHT_HINT_MS, LOCKOUT_MEMORY_MS, UNLIMITED = import('constants')
local call, graceMs = import('request')
local digits, checkRoom = import('writing')
local parse, changedAt = import('records')
local open, drainMs, waitMs, charge, refund, refundFrom, refundMoved, keepOnly, save = import('counter-state')

local min, max, NEVER = math.min, math.max, math.huge

local function block(record, durationMs, clock)
  record.blockedUntil, changedAt[record] = clock + durationMs, clock
  -- A copy under a name that SCAN can pick out, for listing the blocks.
  call('SET', record.key .. BLOCK_SUFFIX, digits(record.blockedUntil), 'PX', digits(durationMs + graceMs))
end

-- A rule's overdraft, confirmed charges and lockouts have records of their own, which are loaded when they are needed.
local parts
local function partOf(record, suffix, entryBytes)
  local key = record.key .. suffix
  parts = parts or {}
  parts[key] = parts[key] or parse(key, call('MGET', key)[1], entryBytes)
  return parts[key]
end

local function openOverdraft(record, quota, clock)
  return open(partOf(record, OVERDRAFT_SUFFIX, PAIR_BYTES), quota.overdraft, clock)
end

-- Whether one rule would admit `cost`. Answers the wait (0 if it would), the delay in its queue, how long the key is
-- blocked, and whether the overdraft would pay.
local function evaluate(state, quota, cost, mode, clock)
  local wait, delay, soft = waitMs(state, quota, cost, clock), 0, false
  if quota.capacity == UNLIMITED then
    wait = 0
  elseif quota.algorithm.delays then
    delay = drainMs(state, quota, 0, clock)
    wait = max(wait, delay - (quota.maxWaitMs or NEVER))
  elseif wait > 0 and quota.overdraft and quota.capacity > 0 then
    wait = min(wait, waitMs(openOverdraft(state, quota, clock), quota.overdraft, cost, clock))
    soft = wait == 0
  elseif wait > 0 and wait ~= NEVER and quota.algorithm.holdsSlots then
    wait = min(wait, CONCURRENCY_HINT_MS)
  end

  if wait > IN_FLIGHT_HINT_MS and quota.confirms and clock - state.stamp < IN_FLIGHT_FOR_MS and not quota.algorithm.delays then
    local confirmed = open(partOf(state, CONFIRMED_SUFFIX, quota.entryBytes), quota, clock)
    if waitMs(confirmed, quota, cost, clock) == 0 then wait = IN_FLIGHT_HINT_MS end
  end

  local blocked = state.blockedUntil - clock
  if blocked > 0 and not quota.ignoresBlocks then return max(wait, blocked), 0, blocked, false end
  if wait == 0 then return 0, delay, 0, soft end
  if not quota.blockMs or quota.confirms or mode == ATTEMPT then return wait, 0, 0, false end
  if mode == CONSUME then block(state, quota.blockMs, clock) end
  return max(wait, quota.blockMs), 0, quota.blockMs, false
end

-- A copy that a peek can charge. An algorithm writes nothing to Redis for a state that is a `preview`.
local function previewOf(state)
  local copy = { preview = true }
  for name, value in pairs(state) do copy[name] = value end
  return copy
end

-- What `evaluate` answered for each rule. Every request of the batch uses these tables again.
local waits, delays, blocks, softs = {}, {}, {}, {}

-- Decides one request, and adds a result for each of its rules to `reply`, in the form that protocol.ts gives.
-- `charges` holds three values for each of the `size` rules: its record, its quota and the cost.
local function decide(mode, charges, size, clock, reply)
  local admitted = true
  for i = 1, size do
    local record, quota, cost = charges[i * 3 - 2], charges[i * 3 - 1], charges[i * 3]
    waits[i], delays[i], blocks[i], softs[i] = evaluate(open(record, quota, clock), quota, cost, mode, clock)
    if waits[i] > 0 and not quota.shadow then admitted = false end
  end
  for i = 1, size do
    local state, quota, cost = charges[i * 3 - 2], charges[i * 3 - 1], charges[i * 3]
    local wait, delay, blocked, soft = waits[i], admitted and delays[i] or 0, blocks[i], admitted and softs[i]
    local charged, resetMs, refillMs = state, nil, 0
    if admitted and wait == 0 and cost > 0 then
      if mode == PEEK then
        state = previewOf(state)
        if not soft then charge(state, quota, cost, clock) end
      elseif soft then
        charged = openOverdraft(state, quota, clock)
        charge(charged, quota.overdraft, cost, clock)
        save(charged, quota.overdraft, clock)
      else
        if quota.refundOf then refund(state, quota, cost, quota.refundOf, clock) else charge(state, quota, cost, clock) end
        resetMs = save(state, quota, clock)
      end
      if mode ~= PEEK and not quota.algorithm.holdsSlots then
        refillMs = drainMs(state, quota, max(0, min(state.inUse, quota.capacity) - 1), clock)
      end
    end
    resetMs = resetMs or max(blocked, drainMs(state, quota, 0, clock))
    local unused = quota.capacity - state.inUse
    local remaining = (blocked > 0 or unused < 0) and 0 or unused
    local flags = (soft and SOFT or 0) + (remaining ~= unused and USED_FOLLOWS or 0)
    local n = #reply
    if wait == 0 and delay == 0 and flags == 0 and charged.stamp <= clock then
      reply[n + 1], reply[n + 2] = remaining, resetMs
    else
      reply[n + 1], reply[n + 2], reply[n + 3] = -1 - remaining, resetMs, wait == NEVER and -1 or wait
      reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] = delay, blocked, flags, max(clock, charged.stamp)
      if remaining ~= unused then reply[n + 8] = state.inUse end
    end
    if refillMs > 0 and refillMs ~= resetMs then
      if resetMs == quota.windowMs then
        reply[n + 2] = -1 - refillMs
      else
        reply[n + 2], reply[#reply + 1], reply[#reply + 2] = -1, resetMs, refillMs
      end
    end
  end
end

-- Deletes the counts of a key, and keeps its block.
local function deleteCounts(record, quota, clock)
  local confirmed = partOf(record, CONFIRMED_SUFFIX, quota.entryBytes)
  for _, each in ipairs({ record, confirmed, partOf(record, OVERDRAFT_SUFFIX, PAIR_BYTES) }) do
    each.expiresAt, changedAt[each] = 0, clock
  end
  if quota.algorithm.deleteSets then
    checkRoom()
    quota.algorithm.deleteSets(record.key)
    quota.algorithm.deleteSets(confirmed.key)
  end
end

-- Makes a change that no rule can refuse, and answers how long the key is now blocked. The steps that come only from
-- another region answer as `Change` in batch.ts says. A charge or a refund also answers the rest of an `AmendResult`.
local function amend(action, record, quota, amount, chargedAt, clock)
  if action == SKIP then
    return -1
  elseif action == REPLICATE or action == REPLICATE_OVERDRAFT then
    if action == REPLICATE_OVERDRAFT then record, quota = openOverdraft(record, quota, clock), quota.overdraft end
    -- A charge to a fixed window comes with the time at which the window opened. The earliest opening holds, or the
    -- regions' windows would drift apart and each would admit the limit.
    local openedAt = chargedAt > 0 and chargedAt
    if openedAt and openedAt + quota.windowMs <= clock then return -1 end
    charge(open(record, quota, clock), quota, amount, clock)
    if openedAt then record.extra = min(record.extra, openedAt) end
    save(record, quota, clock)
    return record.stamp
  elseif action == BLOCK or action == BLOCK_ONCE then
    if action == BLOCK or record.blockedUntil <= clock then block(record, amount, clock) end
  elseif action == EXTEND_BLOCK then
    if record.blockedUntil < clock + amount then block(record, amount, clock) end
  elseif action == RESET then
    local lockouts = partOf(record, LOCKOUTS_SUFFIX, PAIR_BYTES)
    deleteCounts(record, quota, clock)
    record.blockedUntil, lockouts.expiresAt, changedAt[lockouts] = 0, 0, clock
    checkRoom()
    call('UNLINK', record.key .. BLOCK_SUFFIX)
  elseif action == CONFIRM then
    local blocked, lockoutsMs = record.blockedUntil > clock, quota.lockoutsMs
    if blocked and lockoutsMs then
      -- The key starts from zero when its block ends.
      deleteCounts(record, quota, clock)
      return record.blockedUntil - clock
    end
    local confirmed = open(partOf(record, CONFIRMED_SUFFIX, quota.entryBytes), quota, clock)
    charge(confirmed, quota, amount, clock)
    save(confirmed, quota, clock)
    local full = not blocked and confirmed.inUse >= quota.capacity
    if full and lockoutsMs then
      local lockouts = partOf(record, LOCKOUTS_SUFFIX, PAIR_BYTES)
      local count = (lockouts.expiresAt > clock and lockouts.used or 0) + 1
      local durationMs = lockoutsMs[min(count, #lockoutsMs)]
      block(record, durationMs, clock)
      deleteCounts(record, quota, clock)
      lockouts.used, lockouts.stamp, changedAt[lockouts] = count, clock, clock
      lockouts.expiresAt = clock + durationMs + LOCKOUT_MEMORY_MS
    elseif full and quota.blockMs then
      block(record, quota.blockMs, clock)
    end
  elseif action == FORGIVE then
    -- What is charged and not confirmed belongs to requests in flight, and stays.
    local confirmed = open(partOf(record, CONFIRMED_SUFFIX, quota.entryBytes), quota, clock)
    for _, each in ipairs({ confirmed, partOf(record, LOCKOUTS_SUFFIX, PAIR_BYTES) }) do
      if each.expiresAt > 0 then each.expiresAt, changedAt[each] = 0, clock end
    end
    refundMoved(open(record, quota, clock), quota, amount, chargedAt, clock)
    keepOnly(record, quota, record.inUse - confirmed.inUse, clock)
    save(record, quota, clock)
  else
    local state, terms = open(record, quota, clock), quota
    if action == REFUND_OVERDRAFT then state, terms = openOverdraft(record, quota, clock), quota.overdraft end
    local before, now = state.inUse, max(clock, record.stamp)
    if action == FORCE then
      charge(state, terms, amount, clock)
    elseif action == REFUND_FROM then
      refundFrom(state, terms, amount, chargedAt, clock)
    elseif terms.resetsOnSuccess then
      refundMoved(state, terms, amount, chargedAt, clock)
    else
      refund(state, terms, amount, chargedAt, clock)
    end
    -- A charge of nothing only reads the usage.
    if amount > 0 or action ~= FORCE then save(state, terms, clock) end
    return max(0, record.blockedUntil - clock), record.inUse, max(0, before - state.inUse), now
  end
  return max(0, record.blockedUntil - clock)
end

export(decide, amend)
