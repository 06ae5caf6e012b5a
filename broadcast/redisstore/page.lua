-- Shared by the scripts that read a document's log. KEYS[1] is its head, KEYS[2]
-- its log, and any further keys up to LAST_KEY are its tables.

local function name_of(table_key)
  return string.sub(table_key, #KEYS[1] - #'head' + 1)
end

-- Returns the head's fields, and whether a table's size differs from the size
-- recorded there. HLEN also fails on a key of the wrong type, before any write.
local function read_head()
  local fields = { 'at', 'turns', 'deadline', 'mark' }
  for k = 3, LAST_KEY do
    fields[k + 2] = name_of(KEYS[k])
  end
  local values = redis.call('HMGET', KEYS[1], unpack(fields))
  local head = { at = values[1] or '', turns = values[2] or '', deadline = values[3], mark = values[4], sizes = {} }
  local damaged = 0
  for k = 3, LAST_KEY do
    head.sizes[k] = redis.call('HLEN', KEYS[k])
    if head.sizes[k] ~= (tonumber(values[k + 2]) or 0) then
      damaged = 1
    end
  end
  return head, damaged
end

-- Replies with the head and the entries beyond a position.
local function page(head, damaged, wait, after)
  local reply = { head.at, damaged, wait }
  for i, entry in ipairs(redis.call('XRANGE', KEYS[2], '(' .. after, '+', 'COUNT', PAGE_ENTRIES)) do
    reply[i + 3] = entry[2][2]
  end
  return reply
end
