package faults

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A redirector gives a new connection a second, so any stall that it takes for an outage holds up a witness too.
const (
	witnessEvery    = 250 * time.Millisecond
	witnessPatience = 500 * time.Millisecond
)

// watchRoutes records when PostgreSQL is out of each redirector's reach, which is when it may serve
// stale copies. Measuring that, and not reading it off the faults, also covers an overloaded machine.
func watchRoutes(ctx context.Context, redirectors []*node, record *recorder) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var witnesses sync.WaitGroup
	for _, redirector := range redirectors {
		witnesses.Go(func() {
			last := record.now()
			every(ctx, witnessEvery, func() {
				reached := reach(context.WithoutCancel(ctx), redirector.databaseURL)
				// Counting from the last attempt includes any time for which this process stood still.
				span := record.since(last)
				if !reached || span.End-span.Start > witnessEvery+witnessPatience {
					record.add(func(h *History) { h.Outages = append(h.Outages, Period{span, redirector.name}) })
				}
				last = span.End
			})
		})
	}
	return func() {
		cancel()
		witnesses.Wait()
	}
}

func reach(ctx context.Context, databaseURL string) bool {
	ctx, cancel := context.WithTimeout(ctx, witnessPatience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, databaseURL)
	if err != nil {
		return false
	}
	defer conn.Close(ctx)
	return conn.Ping(ctx) == nil
}
