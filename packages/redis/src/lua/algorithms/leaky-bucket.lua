-- The backlog drains as a token bucket's usage does. A booked slot is not given back.

builders['leaky-bucket'] = function()
  local algorithm = builders['token-bucket']()
  algorithm.giveBack = function() end
  return algorithm
end
