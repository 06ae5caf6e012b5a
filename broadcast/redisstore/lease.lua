#!lua flags=allow-oom
-- Renews one replica's lease, and evicts those that have run out. KEYS[1] maps
-- each replica to "renewed steady-since". Replies with the time and all replicas.
local replica, term, registering = ARGV[1], tonumber(ARGV[2]), ARGV[3] == '1'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function parse(lease)
  local renewed, since = string.match(lease or '', '^(%d+) (%d+)$')
  return tonumber(renewed) or 0, tonumber(since) or 0
end

local own = redis.call('HGET', KEYS[1], replica)
if own or registering then
  local renewed, since = parse(own)
  -- After an outage every lease looks overdue, so only a replica that has
  -- been renewing without a break for a whole term may judge the others.
  if now - renewed > term / 2 then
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
table.insert(reply, 1, time[1] .. string.format('%06d', time[2]))
return reply
