#!lua flags=allow-oom
-- Renews one replica's lease, and evicts those that have run out. KEYS[1] maps
-- each replica to "renewed steady-since". The caller gives the time of its last
-- renewal, or 0 to register, and the replicas that it knew of then. The reply is
-- the time, whether Redis has lost writes, and all replicas.
local replica, term, last_renewed = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function parse(lease)
  local renewed, since = string.match(lease or '', '^(%d+) (%d+)$')
  return tonumber(renewed) or 0, tonumber(since) or 0
end

local own = redis.call('HGET', KEYS[1], replica)
local renewed, since = parse(own)
local newest = renewed
if not own and now - last_renewed >= term then
  -- It may have been evicted, but only by a replica that renewed later.
  for _, lease in ipairs(redis.call('HVALS', KEYS[1])) do
    newest = math.max(newest, (parse(lease)))
  end
end
local went_back = newest < last_renewed or (own and since == 0)
if went_back then
  -- The others get a term to come back, and learn from the 0 what has happened.
  for i = 4, #ARGV do
    redis.call('HSETNX', KEYS[1], ARGV[i], string.format('%d 0', now))
  end
end

if own or went_back or last_renewed == 0 then
  -- After an outage every lease looks overdue, so only a replica that has
  -- been renewing without a break for a whole term may judge the others.
  if went_back or now - renewed > term / 2 then
    since = now
  end
  redis.call('HSET', KEYS[1], replica, string.format('%d %d', now, since))
  if now - since >= term then
    local leases = redis.call('HGETALL', KEYS[1])
    for i = 1, #leases, 2 do
      if now - parse(leases[i + 1]) >= term then
        redis.call('HDEL', KEYS[1], leases[i])
      end
    end
  end
end

local reply = redis.call('HKEYS', KEYS[1])
table.insert(reply, 1, went_back and 'went back' or '')
table.insert(reply, 1, time[1] .. string.format('%06d', time[2]))
return reply
