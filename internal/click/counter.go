package click

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"
)

const (
	flushEvery = time.Second
	// lastFlushTimeout is how long a process that is stopping waits for Redis.
	lastFlushTimeout = 3 * time.Second

	shardCount = 8
	// maxShardRows bounds the distinct visits between two flushes, and so the size of a batch.
	maxShardRows = 1 << 15
)

// Counter counts visits in memory and sends them on in batches.
type Counter struct {
	shards  [shardCount]shard
	backlog backlog
	dropped atomic.Int64

	stream     stream
	log        *slog.Logger
	flushEvery time.Duration
}

type shard struct {
	mu    sync.Mutex
	tally tally
	// spare takes the place of tally at a flush. Only the flush touches it.
	spare tally
	_     [64]byte // keeps the locks of neighbours out of one cache line
}

// NewCounter returns a Counter. Nothing leaves it until Run is called.
func NewCounter(client redis.UniversalClient, log *slog.Logger) *Counter {
	c := &Counter{
		backlog:    backlog{maxBytes: maxBacklogBytes},
		stream:     newStream(client),
		log:        log,
		flushEvery: flushEvery,
	}
	for i := range c.shards {
		c.shards[i].tally, c.shards[i].spare = tally{}, tally{}
	}
	return c
}

// Count notes a visit. It waits for no I/O, and allocates only until the tallies have grown to fit the traffic.
func (c *Counter) Count(visit Visit) {
	if visit.Outcome != Redirected || visit.Head {
		return
	}
	visit = Visit{LinkID: visit.LinkID}
	// By chance and not by link, so that a viral link does not queue on one lock.
	s := &c.shards[rand.N(shardCount)]
	s.mu.Lock()
	if len(s.tally) < maxShardRows || s.tally[visit] > 0 {
		s.tally[visit]++
	} else {
		c.dropped.Add(1)
	}
	s.mu.Unlock()
}

// Dropped returns how many visits this Counter has given up on, for want of room or of time to send them.
func (c *Counter) Dropped() int64 { return c.dropped.Load() }

// Run sends a batch every second, and a last one when ctx ends. End ctx after the last call of Count.
func (c *Counter) Run(ctx context.Context) error {
	// Sending has a goroutine of its own, so that the shards are emptied on time while Redis hangs.
	sendCtx, stopSending := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSending()
	wake, sent := make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(sent)
		c.send(sendCtx, wake)
	}()

	ticker := time.NewTicker(c.flushEvery)
	defer ticker.Stop()
	var reported int64
	for stopping := false; !stopping; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			stopping = true
		}
		c.seal()
		select {
		case wake <- struct{}{}:
		default:
		}
		if dropped := c.Dropped(); dropped > reported {
			c.log.Error("clicks were dropped: their buffer is full", "clicks", dropped-reported)
			reported = dropped
		}
	}

	close(wake)
	select {
	case <-sent:
	case <-time.After(lastFlushTimeout):
	}
	if unsent := c.backlog.visits(); unsent > 0 {
		c.dropped.Add(unsent)
		c.log.Error("clicks were dropped: Redis did not take them before shutdown", "clicks", unsent)
	}
	return nil
}

// seal moves what the shards hold to the backlog, as one batch.
func (c *Counter) seal() {
	merged := tally{}
	for i := range c.shards {
		s := &c.shards[i]
		s.mu.Lock()
		s.tally, s.spare = s.spare, s.tally
		s.mu.Unlock()
		for visit, times := range s.spare {
			merged[visit] += times
		}
		clear(s.spare)
	}
	if len(merged) == 0 {
		return
	}
	// Ids that grow with time keep the index of counted batches compact.
	b := batch{id: uuid.Must(uuid.NewV7()), tally: merged}
	if sealed := (sealedBatch{data: b.encode(), visits: merged.visits()}); !c.backlog.push(sealed) {
		c.dropped.Add(sealed.visits)
	}
}

// send tries to empty the backlog once for each wake-up.
func (c *Counter) send(ctx context.Context, wake <-chan struct{}) {
	outage := outageLog{log: c.log, work: "sending clicks to Redis"}
	for range wake {
		err := c.backlog.drain(func(data []byte) error { return c.stream.add(ctx, data) })
		if ctx.Err() != nil {
			return
		}
		outage.note(err)
	}
}
