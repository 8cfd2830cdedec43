package googleapi

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// MaxSearches is how many may be in flight at once.
	MaxSearches  = 32
	firstPause   = time.Second
	longestPause = 20 * time.Second
)

var errBusy = errors.New("too many searches are waiting for the server")

// Gate bounds the searches in flight. After a failure it admits none for a while, and then one at a
// time until one succeeds, so an outage costs neither time nor much quota.
type Gate struct {
	slots, trial chan struct{}

	mu       sync.Mutex
	cause    error
	failedAt time.Time
	pause    time.Duration
}

// NewGate returns an open gate.
func NewGate() *Gate {
	return &Gate{slots: make(chan struct{}, MaxSearches), trial: make(chan struct{}, 1)}
}

// Enter waits for a turn. The caller records its outcome, if it has one, before it leaves.
func (g *Gate) Enter(ctx context.Context) (leave func(), err error) {
	for {
		failing, err := g.state()
		if err != nil {
			return nil, err
		}
		turns := g.slots
		if failing {
			turns = g.trial
		}
		select {
		case turns <- struct{}{}:
		case <-ctx.Done():
			return nil, errBusy
		}
		if stillFailing, err := g.state(); err == nil && stillFailing == failing {
			return func() { <-turns }, nil
		}
		<-turns
	}
}

// state reports whether the last search failed, with an error for as long as the pause after it lasts.
func (g *Gate) state() (failing bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cause != nil && time.Since(g.failedAt) < g.pause {
		return true, fmt.Errorf("pausing after a failure: %w", g.cause)
	}
	return g.cause != nil, nil
}

// Record notes how a search ended. Searches that were in flight together count as one failure.
func (g *Gate) Record(began time.Time, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case began.Before(g.failedAt):
	case err == nil:
		g.cause, g.pause = nil, 0
	default:
		g.cause, g.failedAt, g.pause = err, time.Now(), min(max(2*g.pause, firstPause), longestPause)
	}
}
