-- limit × window can pass 2^53, where doubles start to round.

local floor = math.floor

-- The quotient and the remainder of (a × b + add) / divisor. Exact whenever the quotient is below 2^53.
local function mulDiv(a, b, add, divisor)
  local sum = a * b + add
  if sum <= 9007199254740991 then return floor(sum / divisor), sum % divisor end
  -- Long multiplication, one bit of a at a time, which keeps the remainder below the divisor.
  local whole, part = floor(b / divisor), b % divisor
  local quotient, rest = 0, 0
  local _, bits = math.frexp(a)
  for bit = bits - 1, 0, -1 do
    quotient, rest = quotient * 2, rest * 2
    if a >= 2 ^ bit then a, quotient, rest = a - 2 ^ bit, quotient + whole, rest + part end
    quotient, rest = quotient + floor(rest / divisor), rest % divisor
  end
  return quotient + floor((rest + add) / divisor), (rest + add) % divisor
end

export(mulDiv)
