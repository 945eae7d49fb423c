-- Makes wrk send prepared requests in turn, pass after pass. wrk.py is the other half.
local bit, ffi = require("bit"), require("ffi")
ffi.cdef("int getpid(void); int kill(int pid, int signal);")
local SIGINT = 2

local requests = {}  -- each is its text, or a template with the offsets of its blanks
local scattered_per_pass = 0
local pass_format, first_pass, limit
local replies = 0
-- Globals, for `done` to fetch. wrk asks for one request to check it, and never sends that one.
sent, stored, refusal = -1, 0, ""

local function numbers(line)
  local list = {}
  for number in line:gmatch("%d+") do
    list[#list + 1] = tonumber(number)
  end
  return list
end

local function read_requests(path)
  local file = assert(io.open(path, "rb"))
  for length in file:lines() do
    local passes = numbers(file:read("*l"))
    local scattered = numbers(file:read("*l"))
    local text = file:read(tonumber(length))
    if #passes + #scattered == 0 then
      requests[#requests + 1] = text
    else
      requests[#requests + 1] = {
        bytes = ffi.new("char[?]", #text + 1, text), length = #text,
        passes = passes, scattered = scattered, scattered_before = scattered_per_pass,
      }
      scattered_per_pass = scattered_per_pass + #scattered
    end
  end
  file:close()
end

-- As in wire.py.
local function scattered_text(number)
  local mixed = 0ULL + number
  mixed = bit.bxor(mixed, bit.rshift(mixed, 30)) * 0xBF58476D1CE4E5B9ULL
  mixed = bit.bxor(mixed, bit.rshift(mixed, 27)) * 0x94D049BB133111EBULL
  return bit.tohex(bit.bxor(mixed, bit.rshift(mixed, 31)), 16)
end

local function filled(template, pass)
  local pass_text = pass_format:format(pass)
  for _, offset in ipairs(template.passes) do
    ffi.copy(template.bytes + offset, pass_text, #pass_text)
  end
  local first = pass * scattered_per_pass + template.scattered_before
  for index, offset in ipairs(template.scattered) do
    ffi.copy(template.bytes + offset, scattered_text(first + index - 1), 16)
  end
  return ffi.string(template.bytes, template.length)
end

local function tally(status, _, body)
  if status == 202 then  -- A batch that failed holds the failing part alone.
    status = tonumber(body:match("HTTP/1.1 (%d+)"))
  end
  if status == 204 then
    stored = stored + 1
  elseif status ~= 200 then
    refusal = tostring(status) .. " " .. body:sub(1, 600)
  end
  replies = replies + 1
  if replies == limit then
    wrk.thread:stop()
    ffi.C.kill(ffi.C.getpid(), SIGINT)  -- Or wrk would sleep out its duration.
  end
end

function init(args)
  read_requests(args[1])
  pass_format, first_pass, limit = "%0" .. args[2] .. "d", tonumber(args[3]), tonumber(args[4])
  -- With a `response`, wrk copies every header into Lua, and cannot keep up with plain reads.
  response = args[5] == "tally" and tally or nil
  print("ready")
  io.stdout:flush()
end

function request()
  if sent == limit then
    return ""  -- Leaves the connection idle.
  end
  local prepared = requests[sent % #requests + 1]
  local pass = first_pass + math.floor(sent / #requests)
  sent = sent + 1
  return type(prepared) == "string" and prepared or filled(prepared, pass)
end

local worker

function setup(thread)
  worker = thread
end

function done(summary, latency)
  local errors = summary.errors
  print("outcome", summary.requests, worker:get("sent"), worker:get("stored"), summary.bytes,
        summary.duration, latency:percentile(50), latency:percentile(99), latency.max,
        errors.status, errors.connect + errors.read + errors.write + errors.timeout,
        worker:get("refusal"))
end
