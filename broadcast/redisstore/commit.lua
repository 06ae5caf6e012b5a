-- Compare-and-append. Scripts do not roll back, so this one checks everything,
-- then writes, and publishes last. It replies with 1, or with what was missed.
local expected, expected_position, at = ARGV[1], ARGV[2], ARGV[3]
local replica, turn, channel, entry = ARGV[4], ARGV[5], ARGV[6], ARGV[7]
local flags, keep_until, meta = ARGV[8], ARGV[9], ARGV[10]
-- Unless this is 0, the last key holds that many staged parts, which become KEYS[3].
local staged = tonumber(ARGV[11])
local FIRST_COMMAND = 12

local function flag(letter)
  return string.find(flags, letter, 1, true)
end

local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- The queue of turns is "replica:milliseconds " for each waiting replica.
local function first_in(turns)
  if turns == '' then
    return nil, 0, ''
  end
  local holder, length, rest = string.match(turns, '^([^:]+):(%d+) (.*)$')
  return holder, tonumber(length) or 0, rest or ''
end

local head, damaged = read_head()
local wiping = flag('w')
local holder, _, behind = first_in(head.turns)
local current = head.at == expected and (damaged == 0 or wiping)

if not current or (holder and holder ~= replica) then
  local time, turns = now(), head.turns
  local deadline = tonumber(head.deadline) or 0
  if holder and holder ~= replica and time >= deadline then
    turns, deadline = behind, nil
  end
  if turn ~= '0' and head.at ~= '' and not string.find(turns, replica, 1, true) then
    if turns == '' then
      deadline = nil
    end
    turns = turns .. replica .. ':' .. turn .. ' '
  end
  local length
  holder, length, behind = first_in(turns)
  deadline = deadline or time + length
  -- Writing even the same makes the WAIT that follows cover an earlier try of this batch.
  if head.at ~= '' then
    redis.call('HSET', KEYS[1], 'turns', turns, 'deadline', string.format('%d', deadline))
    head.turns = turns
  end
  local waiting = holder and holder ~= replica
  if not current or waiting then
    return page(head, damaged, waiting and math.max(1, deadline - time) or 0, expected_position)
  end
end

if staged > 0 and head.sizes[LAST_KEY] ~= staged then
  return redis.error_reply('ERR the staged parts are not all there')
end

local updates = { 'at', at }
local function update(field, value)
  updates[#updates + 1] = field
  updates[#updates + 1] = value
end

-- XADD is the one write that its key's state can refuse, so it goes first.
local position = string.match(at, '^%S+')
if flag('l') or expected == '' then
  redis.call('UNLINK', KEYS[2])
end
if not flag('o') then
  redis.call('XADD', KEYS[2], position, 'e', entry)
end
if flag('c') then
  if head.mark and not flag('l') then
    redis.call('XTRIM', KEYS[2], 'MINID', head.mark)
  end
  update('mark', position)
end

-- Each command is its name, its key's index, its number of arguments, and those.
local sizes, emptied = {}, {}
local i = FIRST_COMMAND
while ARGV[i] do
  local command, k, last = ARGV[i], tonumber(ARGV[i + 1]), i + 2 + ARGV[i + 2]
  local count = redis.call(command, KEYS[k], unpack(ARGV, i + 3, last))
  if command == 'UNLINK' then
    sizes[k] = 0
  elseif command ~= 'XADD' and count > 0 then
    sizes[k] = (sizes[k] or head.sizes[k]) + (command == 'HSET' and count or -count)
  end
  emptied[k] = emptied[k] or sizes[k] == 0
  i = last + 1
end

if staged > 0 then
  redis.call('RENAME', KEYS[LAST_KEY], KEYS[3])
  redis.call('PERSIST', KEYS[3])
  sizes[3] = staged
end

local retained = flag('r') or wiping
for k = 3, LAST_KEY do
  local name = name_of(KEYS[k])
  if sizes[k] then
    update(name, sizes[k])
  end
  -- A hash lacks its expiry only if it has just come into being.
  if name ~= 'parts' and name ~= 'revocations' and (retained or sizes[k] and (head.sizes[k] == 0 or emptied[k])) then
    redis.call('PEXPIREAT', KEYS[k], keep_until)
  end
end

local next_holder, next_length = first_in(behind)
if head.turns ~= '' then
  update('turns', behind)
  update('deadline', string.format('%d', now() + next_length))
end
if meta ~= '' then
  update('meta', meta)
end
redis.call('HSET', KEYS[1], unpack(updates))
if retained then
  redis.call('PEXPIREAT', KEYS[2], keep_until)
  if flag('p') then
    redis.call('PERSIST', KEYS[1])
  else
    redis.call('PEXPIREAT', KEYS[1], keep_until)
  end
end

if #entry > MAX_PUBLISHED then
  entry = string.match(entry, '^[^\n]*')
end
redis.call(PUBLISH, channel, 'c' .. (next_holder or '') .. ':' .. next_length .. ' ' .. entry)
return 1
