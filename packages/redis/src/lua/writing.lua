-- Redis would write some large numbers with an exponent.
local spelled = {}
local function digits(number)
  local text = spelled[number]
  if not text then
    text = string.format('%.0f', number)
    spelled[number] = text
  end
  return text
end

-- A full Redis refuses a script only if its first write could grow memory, so this goes before any deletion.
local hasRoom = false
local function checkRoom()
  if not hasRoom then call('SET', KEYS[1], '', 'XX') end
  hasRoom = true
end
