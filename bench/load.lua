-- For wrk: posts the lines of a file in turn, each put in place of the %s of a template, and reports as JSON.
local requests, sent = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, nil, arguments[2]:format(line))
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  local report = '{"rate": %f, "p99": %f, "slowest": %f, "failed": %d}'
  print(report:format(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, latency.max / 1e3, failed))
end
