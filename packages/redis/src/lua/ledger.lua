-- Drives the algorithms. Blocks, overdrafts and shadow rules live here, as in the TypeScript twin.

local ATTEMPT, FORCE, GIVE_BACK_SOFT, CONFIRM, BLOCK, RESET = 2, 4, 6, 7, 8, 9
local CARRY, CARRY_SOFT, BLOCK_ONCE, SKIP = 10, 11, 12, 13
local CONCURRENCY_HINT_MS = 1000

local function block(record, durationMs)
  record.blockedUntil, changed[record] = clock + durationMs, clock
  -- A copy under a name that SCAN can pick out.
  call('SET', record.key .. ':block', digits(record.blockedUntil), 'PX', digits(durationMs + graceMs))
end

-- A rule's overdraft and confirmed charges have records of their own, in the same slot.
local function laneOf(record, lane, quota)
  local key = record.key .. lane
  records[key] = records[key] or parse(key, call('MGET', key)[1], quota)
  return records[key]
end

local function overdraftOf(record, quota)
  return open(laneOf(record, ':overdraft', quota.overdraft), quota.overdraft)
end

-- Answers the wait, the delay, the block that is left, and whether the overdraft would pay.
local function evaluate(account, quota, cost, mode)
  local wait, delay, soft = waitMs(account, quota, cost), 0, false
  if quota.algorithm == 'leaky-bucket' then
    delay = drainMs(account, quota, 0)
    wait = max(wait, delay - (quota.maxWaitMs or NEVER))
  elseif wait > 0 and quota.overdraft and quota.capacity > 0 then
    wait = min(wait, waitMs(overdraftOf(account, quota), quota.overdraft, cost))
    soft = wait == 0
  elseif quota.holder and wait ~= NEVER then
    wait = min(wait, CONCURRENCY_HINT_MS)
  end

  local blocked = account.blockedUntil - clock
  if blocked > 0 then return max(wait, blocked), 0, blocked, false end
  if wait == 0 then return 0, delay, 0, soft end
  if not quota.blockMs or quota.confirms or mode == ATTEMPT then return wait, 0, 0, false end
  if mode == CONSUME then block(account, quota.blockMs) end
  return max(wait, quota.blockMs), 0, quota.blockMs, false
end

local function trialOf(account)
  local trial = { trial = true }
  for name, value in pairs(account) do trial[name] = value end
  return trial
end

-- The quota and cost of each rule are at steps[terms] on, and its record at steps[keys] on.
local waits, delays, blocks, softs = {}, {}, {}, {}
local function decide(mode, steps, terms, keys, size, quotas, reply)
  local admitted = true
  for i = 1, size do
    local account, quota, cost = records[steps[keys + i - 1]], quotas[steps[terms + i * 2 - 2]], steps[terms + i * 2 - 1]
    waits[i], delays[i], blocks[i], softs[i] = evaluate(open(account, quota), quota, cost, mode)
    if waits[i] > 0 and not quota.shadow then admitted = false end
  end
  for i = 1, size do
    local account, quota, cost = records[steps[keys + i - 1]], quotas[steps[terms + i * 2 - 2]], steps[terms + i * 2 - 1]
    local wait, delay, blocked, soft = waits[i], admitted and delays[i] or 0, blocks[i], admitted and softs[i]
    local payer, resetMs = account, nil
    if admitted and wait == 0 and cost > 0 then
      if mode == PEEK then
        account = trialOf(account)
        if not soft then charge(account, quota, cost) end
      elseif soft then
        payer = overdraftOf(account, quota)
        charge(payer, quota.overdraft, cost)
        save(payer, quota.overdraft)
      else
        charge(account, quota, cost)
        resetMs = save(account, quota)
      end
    end
    resetMs = resetMs or max(blocked, drainMs(account, quota, 0))
    local remaining = (blocked > 0 or account.inUse > quota.capacity) and 0 or quota.capacity - account.inUse
    -- Most verdicts need only two numbers. A negative first one announces five more.
    local n = #reply
    if wait == 0 and delay == 0 and not soft and payer.stamp <= clock then
      reply[n + 1], reply[n + 2] = remaining, resetMs
    else
      reply[n + 1], reply[n + 2], reply[n + 3] = -1 - remaining, resetMs, wait == NEVER and -1 or wait
      reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] = delay, blocked, soft and 1 or 0, max(clock, payer.stamp)
    end
  end
end

-- Answers how long the key is now blocked, but see `Change` in batch.ts.
local function amend(action, record, quota, amount, chargedAt)
  if action == SKIP then
    return -1
  elseif action == CARRY or action == CARRY_SOFT then
    if action == CARRY_SOFT then record, quota = overdraftOf(record, quota), quota.overdraft end
    -- A fixed window comes with its opening. The earliest holds, or regions would drift apart and each admit the limit.
    local openedAt = chargedAt > 0 and chargedAt
    if openedAt and openedAt + quota.windowMs <= clock then return -1 end
    charge(open(record, quota), quota, amount)
    if openedAt then record.extra = min(record.extra, openedAt) end
    save(record, quota)
    return record.stamp
  elseif action == BLOCK or action == BLOCK_ONCE then
    if action == BLOCK or record.blockedUntil <= clock then block(record, amount) end
  elseif action == RESET then
    for _, each in ipairs({ record, laneOf(record, ':overdraft', { entryBytes = 16 }), laneOf(record, ':confirmed', quota) }) do
      each.expiresAt, each.blockedUntil, changed[each] = 0, 0, clock
    end
    checkRoom()
    local key = record.key
    call('UNLINK', key .. ':block')
    if quota.algorithm == 'concurrency' then call('UNLINK', key .. ':holders') end
    if quota.algorithm == 'sliding-log' then
      call('UNLINK', key .. ':log', key .. ':log:pages', key .. ':confirmed:log', key .. ':confirmed:log:pages')
    end
  elseif action == CONFIRM then
    local confirmed = open(laneOf(record, ':confirmed', quota), quota)
    charge(confirmed, quota, amount)
    save(confirmed, quota)
    if confirmed.inUse >= quota.capacity and record.blockedUntil <= clock then block(record, quota.blockMs) end
  elseif action == GIVE_BACK_SOFT then
    local overdraft = overdraftOf(record, quota)
    giveBack(overdraft, quota.overdraft, amount, chargedAt)
    save(overdraft, quota.overdraft)
  else
    open(record, quota)
    if action == FORCE then charge(record, quota, amount) else giveBack(record, quota, amount, chargedAt) end
    save(record, quota)
  end
  return max(0, record.blockedUntil - clock)
end
