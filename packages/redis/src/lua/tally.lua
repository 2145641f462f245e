-- Answers 1 to the first call that names KEYS[2] on this server, and 0 to the others. A proxy routes by KEYS[1].
return redis.call('SET', KEYS[2], '', 'NX', 'PX', '10000') and 1 or 0
