-- Asks for the codes in a file, the first most often. Arguments: the file, and a seed.
-- There is no response(): wrk would then build a table of headers for every answer.

local requests, count = {}, 0
local floor, random = math.floor, math.random

local threads = 0
function setup(thread)
  threads = threads + 1
  thread:set("number", threads)
end

function init(args)
  for code in io.lines(args[1]) do
    count = count + 1
    requests[count] = wrk.format("GET", "/" .. code)
  end
  math.randomseed(tonumber(args[2]) * 1000 + number)
end

-- The chance of rank k falls as 1/k: Zipf's law.
function request()
  return requests[floor((count + 1) ^ random())]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '\nresult {"answers":%d,"bytes":%d,"microseconds":%d,"p99_microseconds":%d,"error_answers":%d,"socket_errors":%d}\n',
    summary.requests, summary.bytes, summary.duration, latency:percentile(99), errors.status,
    errors.connect + errors.read + errors.write + errors.timeout))
end
