package ratelimit

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// spendScript is the generic cell rate algorithm over several buckets at once, so that a refusal by
// one spends from none. A key holds the time, in microseconds, at which its bucket is full again.
// ARGV has a cost and a period for each key. It returns the refusing key's position and the wait.
var spendScript = redis.NewScript(`
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local full, worst, wait = {}, 0, 0
for i, key in ipairs(KEYS) do
  full[i] = math.max(tonumber(redis.call('GET', key)) or now, now) + tonumber(ARGV[2 * i - 1])
  local over = full[i] - now - tonumber(ARGV[2 * i])
  if over > wait then worst, wait = i, over end
end
if worst == 0 then
  for i, key in ipairs(KEYS) do
    redis.call('SET', key, string.format('%.0f', full[i]), 'PX', math.floor((full[i] - now) / 1000) + 1)
  end
end
return {worst, wait}`)

func spendShared(ctx context.Context, client redis.UniversalClient, n int, buckets []Bucket) (refusal, error) {
	keys := make([]string, len(buckets))
	var arguments []string
	for i, bucket := range buckets {
		// The braces keep a script's keys in one slot of a cluster.
		keys[i] = "lw:{limit}:" + bucket.id()
		per := bucket.Per.Microseconds()
		arguments = append(arguments, strconv.FormatInt(per/int64(bucket.Limit)*int64(n), 10), strconv.FormatInt(per, 10))
	}
	answer, err := spendScript.Run(ctx, client, keys, arguments).Int64Slice()
	if err != nil || answer[0] == 0 {
		return refusal{}, err
	}
	return refusal{buckets[answer[0]-1], time.Duration(answer[1]) * time.Microsecond}, nil
}
