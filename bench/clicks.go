package main

import (
	"context"
	"fmt"
	"time"
)

const (
	// clickDelay is how soon the product promises to show a click.
	clickDelay = 5 * time.Second
	// clickPatience is how long a click may be missing before it is taken for lost.
	clickPatience = 30 * time.Second
)

// clickLedger says how many clicks the database must hold.
type clickLedger struct {
	// answered is the redirects that were seen.
	answered int64
	// unseen is the most requests that can have been under way, one on each connection, when wrk stopped.
	unseen int64
}

// awaitClicks waits until every redirect that was seen has been counted, and fails if too many have.
func (r *rig) awaitClicks(ctx context.Context, ledger clickLedger) (counted int64, err error) {
	for deadline := time.Now().Add(clickPatience); ; {
		if err := r.sql.QueryRow(ctx, `SELECT coalesce(sum(clicks), 0)::bigint FROM click_counts`).Scan(&counted); err != nil {
			return 0, fmt.Errorf("read the clicks: %w", err)
		}
		if counted >= ledger.answered || time.Now().After(deadline) {
			return counted, ledger.check(counted)
		}
		if err := pause(ctx, 250*time.Millisecond); err != nil {
			return 0, err
		}
	}
}

func (l clickLedger) check(counted int64) error {
	if counted < l.answered || counted > l.answered+l.unseen {
		return fmt.Errorf("%d clicks were counted for %d redirects and at most %d unseen ones", counted, l.answered, l.unseen)
	}
	return nil
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
