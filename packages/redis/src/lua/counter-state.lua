-- One record under its rule's algorithm, as `CounterState` is in TypeScript. A `state` is a record that has been opened.
-- `clock` is the time of the step. `now` is the same, or the last charge's time if the clock has stepped back behind it.
--
-- `quota.algorithm` is what a file in algorithms/ returns. It has the functions of `Algorithm` in TypeScript:
--   used(state, quota, now)
--   drainMs(state, quota, target, now)
--   charge(state, quota, cost, now, clock)
--   refund(state, quota, amount, chargedAt, now, clock)
--   rewind(state, now), which is optional
--   stampFrom(state, from), only in a log: the stamp of its first entry at or after that time
-- It may also have the traits `holdsSlots` and `delays`, `entryBytes` if its entries are not pairs of numbers, and
-- `deleteSets(key)` if it keeps sorted sets beside a record.

local CEILING = import('constants')
local changedAt = import('records')

local NEVER = math.huge

local function clear(state)
  state.stamp, state.used, state.extra, state.entries, state.inUse, state.expired = 0, 0, 0, '', 0, nil
end

-- The least wait until at most `target` is in use.
local function drainMs(state, quota, target, clock)
  if state.inUse <= target then return 0 end
  local now = state.stamp > clock and state.stamp or clock
  local drainedAt = now + quota.algorithm.drainMs(state, quota, target, now)
  -- If the rule has become stricter since the last charge, the record expires before it has drained.
  if drainedAt > state.expiresAt then drainedAt = state.expiresAt end
  return drainedAt - clock < CEILING and drainedAt - clock or CEILING
end

-- The least wait until `cost` fits: 0 if it does now, and infinity if it never can.
local function waitMs(state, quota, cost, clock)
  local capacity = quota.capacity
  if capacity == 0 or cost > capacity then return NEVER end
  return drainMs(state, quota, capacity - cost, clock)
end

local function charge(state, quota, cost, clock)
  if cost == 0 then return end
  if cost > CEILING - state.inUse then cost = CEILING - state.inUse end
  local algorithm, now = quota.algorithm, state.stamp > clock and state.stamp or clock
  if state.inUse == 0 then
    clear(state)
    -- A first entry of no units says when the usage rose from zero.
    if not algorithm.holdsSlots then state.entries = struct.pack('<dd', now, 0) end
  end
  algorithm.charge(state, quota, cost, now, clock)
  -- A holder that renews its slots adds nothing to the usage, so slots have to be counted again.
  state.inUse = algorithm.holdsSlots and algorithm.used(state, quota, now) or state.inUse + cost
  state.expiresAt = NEVER
end

-- When the usage last rose from zero, or 0 if that is more than a window ago and no longer known.
local function sinceOf(state)
  if state.entries == '' then return 0 end
  local since, units = struct.unpack('<dd', state.entries)
  return units == 0 and since or 0
end

-- An earlier charge is gone, by a reset or with time. So is a later one, from before the clock stepped back.
local function mayHold(state, chargedAt)
  return chargedAt >= sinceOf(state) and chargedAt <= state.stamp
end

local function refund(state, quota, amount, chargedAt, clock)
  local algorithm, now = quota.algorithm, state.stamp > clock and state.stamp or clock
  if not algorithm.holdsSlots and not mayHold(state, chargedAt) then return end
  algorithm.refund(state, quota, amount, chargedAt, now, clock)
  state.inUse, state.expiresAt = algorithm.used(state, quota, now), NEVER
end

local MOST_ENTRIES_REFUNDED = 64

-- As `refund`, for a charge from another region, which landed here at some time from `from` on.
-- A log gives back its earliest such entries, so that what remains never ends too soon.
local function refundFrom(state, quota, amount, from, clock)
  local stampFrom = quota.algorithm.stampFrom
  if not stampFrom then return refund(state, quota, amount, math.max(from, sinceOf(state)), clock) end
  local target = math.max(0, state.inUse - amount)
  for _ = 1, MOST_ENTRIES_REFUNDED do
    local stamp = state.inUse > target and stampFrom(state, from)
    if not stamp then return end
    refund(state, quota, state.inUse - target, stamp, clock)
    from = stamp + 1
  end
end

-- Replaces the usage with one charge of `units`.
local function restart(state, quota, units, clock)
  clear(state)
  charge(state, quota, units, clock)
end

-- Lowers the usage to `units`. They are charged anew, and can still be refunded through `refundMoved`.
local function keepOnly(state, quota, units, clock)
  if state.inUse <= units then return end
  local since = sinceOf(state)
  restart(state, quota, math.max(0, units), math.max(clock, state.stamp))
  state.entries, state.expiresAt = struct.pack('<dd', since, 0), NEVER
end

-- As `refund`, for a charge that `keepOnly` may have moved to a later time.
local function refundMoved(state, quota, amount, chargedAt, clock)
  local inUse = state.inUse
  local counts = mayHold(state, chargedAt) and chargedAt + quota.windowMs > math.max(clock, state.stamp)
  refund(state, quota, amount, chargedAt, clock)
  if counts and state.inUse == inUse then keepOnly(state, quota, inUse - amount, clock) end
end

-- Marks the record for writing, and answers the time until nothing is in use.
local function save(state, quota, clock)
  local leftMs = drainMs(state, quota, 0, clock)
  state.expiresAt = leftMs > 0 and clock + leftMs or 0
  changedAt[state] = clock
  return leftMs
end

-- The clock has stepped back by more than a window. The usage counts from now, so that nobody waits out the gap.
local function rewind(state, quota, clock)
  if quota.algorithm.rewind then
    quota.algorithm.rewind(state, clock)
  else
    restart(state, quota, state.inUse, clock)
  end
  save(state, quota, clock)
end

-- Works out `inUse` for this step. The other functions need that to have been done.
local function open(record, quota, clock)
  if record.expiresAt <= clock then
    clear(record)
  else
    record.inUse = quota.algorithm.used(record, quota, record.stamp > clock and record.stamp or clock)
    if record.stamp - clock > quota.windowMs then rewind(record, quota, clock) end
  end
  return record
end

export(open, drainMs, waitMs, charge, refund, refundFrom, refundMoved, keepOnly, save)
