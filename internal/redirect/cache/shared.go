package cache

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"linkward/internal/link"
	"linkward/internal/redisconn"
)

const (
	// sharedPrefix holds the version of sharedCopy. Raise it with any field that an older process
	// would be wrong to overlook.
	sharedPrefix = "linkward:link:v3:"

	sharedReadTimeout  = 100 * time.Millisecond
	sharedWriteTimeout = time.Second
	sharedRetry        = time.Second
	maxQueuedWrites    = 4096
	maxWritesPerBatch  = 256
)

// sharedCopy is an entry as Redis holds it.
type sharedCopy struct {
	// ReadAt is the primary's clock from before the targets were read.
	ReadAt  time.Time     `json:"read_at"`
	Targets []link.Target `json:"targets"`
}

type sharedWrite struct {
	name  string
	value sharedCopy
}

// shared is the cache in Redis. After one failure visitors go round it, until it answers a ping.
type shared struct {
	client redis.UniversalClient
	writes chan sharedWrite
	down   atomic.Bool
	log    *slog.Logger
}

func newShared(url string, log *slog.Logger) (*shared, error) {
	// A client of its own, which gives up where others retry: PostgreSQL has the answer too.
	client, err := redisconn.Open(url, redisconn.FailFast)
	if err != nil {
		return nil, fmt.Errorf("read the Redis URL: %w", err)
	}
	return &shared{client: client, writes: make(chan sharedWrite, maxQueuedWrites), log: log}, nil
}

func (s *shared) close() { _ = s.client.Close() } // nothing is lost with a cache

func sharedName(history string, key link.Key) string {
	return sharedPrefix + history + ":" + strconv.Itoa(int(key.DomainID)) + ":" + key.Code
}

func (s *shared) get(ctx context.Context, history string, key link.Key) (found sharedCopy, ok bool) {
	if history == "" || s.down.Load() {
		return found, false
	}
	ctx, cancel := context.WithTimeout(ctx, sharedReadTimeout)
	defer cancel()
	encoded, err := s.client.Get(ctx, sharedName(history, key)).Bytes()
	if err != nil {
		s.note(err)
		return found, false
	}
	err = json.Unmarshal(encoded, &found)
	return found, err == nil && len(found.Targets) > 0
}

// offer queues a copy for writing, unless the queue is full. Misses would let a scanner fill Redis,
// and a pending link is about to change, so neither is shared.
func (s *shared) offer(history string, key link.Key, value sharedCopy) {
	isPending := func(t link.Target) bool { return t.Recorded == link.Pending }
	if history == "" || s.down.Load() || len(value.Targets) == 0 || slices.ContainsFunc(value.Targets, isPending) {
		return
	}
	select {
	case s.writes <- sharedWrite{name: sharedName(history, key), value: value}:
	default:
	}
}

func (s *shared) run(ctx context.Context) {
	retry := time.NewTicker(sharedRetry)
	defer retry.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-s.writes:
			if !s.down.Load() {
				s.note(s.writeBatch(ctx, first))
			}
		case <-retry.C:
			if s.down.Load() && s.ping(ctx) == nil {
				s.down.Store(false)
				s.log.Info("the link cache in Redis is in use again")
			}
		}
	}
}

func (s *shared) writeBatch(ctx context.Context, first sharedWrite) error {
	batch := []sharedWrite{first}
	for len(batch) < maxWritesPerBatch && len(s.writes) > 0 {
		batch = append(batch, <-s.writes)
	}
	ctx, cancel := context.WithTimeout(ctx, sharedWriteTimeout)
	defer cancel()
	_, err := s.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, write := range batch {
			encoded, err := json.Marshal(write.value)
			if err != nil {
				continue // an expiry past the year 9999; PostgreSQL answers for such a link
			}
			pipe.Set(ctx, write.name, encoded, lifetime)
		}
		return nil
	})
	return err
}

func (s *shared) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sharedWriteTimeout)
	defer cancel()
	return s.client.Ping(ctx).Err()
}

func (s *shared) note(err error) {
	if err != nil && !errors.Is(err, redis.Nil) && !errors.Is(err, context.Canceled) && !s.down.Swap(true) {
		s.log.Warn("the link cache in Redis does not answer; PostgreSQL stands in", "error", err)
	}
}
