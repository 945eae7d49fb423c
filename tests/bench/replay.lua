-- Makes wrk send prepared requests in turn, pass after pass. wrk.py is the other half.
local ffi = require("ffi")
ffi.cdef("int getpid(void); int kill(int pid, int signal);")
local SIGINT = 2

local requests = {}  -- each is the list of pieces between which the number of the pass goes
local pass_format, first_pass, limit
local replies = 0
-- Globals, for `done` to fetch. wrk asks for one request to check it, and never sends that one.
sent, stored, refusal = -1, 0, ""

local function read_requests(path)
  local file = assert(io.open(path, "rb"))
  for lengths in file:lines() do
    local pieces = {}
    for length in lengths:gmatch("%d+") do
      pieces[#pieces + 1] = file:read(tonumber(length))
    end
    requests[#requests + 1] = pieces
  end
  file:close()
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
  local pieces = requests[sent % #requests + 1]
  local pass = first_pass + math.floor(sent / #requests)
  sent = sent + 1
  return #pieces == 1 and pieces[1] or table.concat(pieces, pass_format:format(pass))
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
