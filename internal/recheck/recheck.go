// Package recheck has links scanned again when someone looks at them and Google's advisory is running out.
package recheck

import (
	"context"
	"log/slog"
	"time"

	"github.com/maypok86/otter/v2"

	"linkward/internal/link"
	"linkward/internal/postgres"
)

const (
	// spacing keeps a popular link from being scanned without pause while its provider is down.
	spacing       = time.Minute
	maxRemembered = 50_000
	maxQueued     = 1024
	writeTimeout  = 5 * time.Second
)

// Requester asks for scans in the background. It is safe for concurrent use.
type Requester struct {
	db     *postgres.DB
	log    *slog.Logger
	recent *otter.Cache[int64, struct{}]
	queue  chan int64
}

// NewRequester returns a requester, which writes nothing until it is run.
func NewRequester(db *postgres.DB, log *slog.Logger) *Requester {
	recent := otter.Must(&otter.Options[int64, struct{}]{
		MaximumSize: maxRemembered, ExpiryCalculator: otter.ExpiryCreating[int64, struct{}](spacing),
	})
	return &Requester{db: db, log: log, recent: recent, queue: make(chan int64, maxQueued)}
}

// Consider asks for a scan of the link if it has an advisory that needs one. It never waits.
func (r *Requester) Consider(linkID int64, advisory *link.Advisory, now time.Time) {
	if !advisory.NeedsRefreshAt(now) {
		return
	}
	if _, first := r.recent.SetIfAbsent(linkID, struct{}{}); !first {
		return
	}
	select {
	case r.queue <- linkID:
	default:
		r.recent.Invalidate(linkID) // so that the next visit asks again
	}
}

// Run stores requests until ctx ends. It outlasts any outage, so its error is always nil.
func (r *Requester) Run(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case first := <-r.queue:
			ids := []int64{first}
			for range len(r.queue) {
				ids = append(ids, <-r.queue)
			}
			if err := r.store(ctx, ids); err != nil && ctx.Err() == nil {
				r.log.Warn("could not ask for advisories to be refreshed; a later visit will", "links", len(ids), "error", err)
			}
		}
	}
}

func (r *Requester) store(ctx context.Context, ids []int64) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return r.db.HurryScans(ctx, ids)
}
