-- The policy by which this server may evict keys. It is empty if the server evicts none, or will not say.
local info = redis.pcall('INFO', 'memory')
if type(info) ~= 'string' or not string.find(info, '\nmaxmemory:[1-9]') then return '' end
local policy = string.match(info, '\nmaxmemory_policy:([%w-]+)')
return policy ~= 'noeviction' and policy or ''
