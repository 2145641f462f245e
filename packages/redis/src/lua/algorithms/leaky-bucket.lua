-- The backlog drains as a token bucket's usage does. A turn in the queue cannot be refunded.

local buildAlgorithm = import('algorithms')

local algorithm = buildAlgorithm('token-bucket')
algorithm.delays = true
algorithm.refund = function() end
return algorithm
