-- Reads or writes the documents in KEYS. ARGV[1] says which.

local call = import('checked-call')

-- The server's time, then the text of each key. A missing one is empty.
if ARGV[1] == 'read' then
  local time = call('TIME')
  local reply = { time[1] * 1000 + math.floor(time[2] / 1000) }
  -- Unlike GET, MGET reads a key of another type as missing.
  for i, text in ipairs(call('MGET', unpack(KEYS))) do reply[i + 1] = text or '' end
  return reply
end

-- With 'swap', the last key must hold the text in the last argument, and is not one of those to write.
local count = #KEYS
if ARGV[1] == 'swap' then
  if (call('MGET', KEYS[count])[1] or '') ~= ARGV[#ARGV] then return 0 end
  count = count - 1
end

-- Each key has two arguments: its text, which is empty for a deletion, and its life, which is empty for no end.
-- Deletions come last, because Redis checks that it has room only at a script's first write.
for i = 1, count do
  local text, lifeMs = ARGV[i * 2], ARGV[i * 2 + 1]
  if text ~= '' and lifeMs == '' then call('SET', KEYS[i], text) end
  if text ~= '' and lifeMs ~= '' then call('SET', KEYS[i], text, 'PX', lifeMs) end
end
for i = 1, count do
  if ARGV[i * 2] == '' then call('UNLINK', KEYS[i]) end
end
return 1
