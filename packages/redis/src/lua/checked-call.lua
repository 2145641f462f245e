-- As `redis.call`, but an error names the command. Redis 7.0 does not say which command an ACL refused.
local function call(command, ...)
  local reply = redis.pcall(command, ...)
  if type(reply) == 'table' and reply.err then error({ err = reply.err .. ' (command ' .. command .. ')' }) end
  return reply
end

export(call)
