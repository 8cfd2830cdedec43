package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	targetWaitMilliseconds = 300
	// spareRescans are seeded beyond the backlog, for the worker to get through between two refills.
	spareRescans = 10_000
	refillEvery  = 250 * time.Millisecond
)

// backlogTrial compares the wait of new links for their verdict, without and with rescans due.
type backlogTrial struct {
	rig    *rig
	author *author
	chosen settings
	// seeded is the number of links that are rescanned, and the last of their ids.
	seeded int

	quietWaits, busyWaits samples
	rescanRates           samples
	fewestDue             int
}

func backlog(ctx context.Context, r *rig, chosen settings) (err error) {
	t := &backlogTrial{rig: r, chosen: chosen, seeded: chosen.Backlog + spareRescans}
	t.fewestDue = t.seeded
	if err := r.store(ctx, invent(t.seeded)); err != nil {
		return err
	}
	if t.author, err = newAuthor(ctx, r); err != nil {
		return err
	}
	if _, err := t.author.timeVerdicts(ctx, warmUp); err != nil {
		return err
	}
	order := []func(context.Context) error{t.runQuiet, t.runBusy}
	for range chosen.Rounds {
		for _, run := range order {
			if err := run(ctx); err != nil {
				return err
			}
		}
		slices.Reverse(order)
	}
	t.report()
	return nil
}

func (t *backlogTrial) runQuiet(ctx context.Context) error {
	err := t.rig.await(ctx, "rescans to end", refillEvery, `
		WITH postponed AS (
			UPDATE scans SET due_at = now() + interval '1 day' WHERE lane = 'rescan' AND due_at < now() + interval '1 hour'
			AND leased_until IS NULL)
		SELECT NOT EXISTS (SELECT FROM scans WHERE lane = 'rescan' AND due_at < now() + interval '1 hour')`)
	if err != nil {
		return err
	}
	waits, err := t.author.timeVerdicts(ctx, t.chosen.Duration)
	t.quietWaits = append(t.quietWaits, waits...)
	return err
}

func (t *backlogTrial) runBusy(ctx context.Context) error {
	if _, _, err := t.refill(ctx); err != nil {
		return err
	}
	err := t.rig.await(ctx, "rescans to begin", 10*time.Millisecond,
		`SELECT EXISTS (SELECT FROM scans WHERE lane = 'rescan' AND due_at > now() AND link_id <= $1)`, t.seeded)
	if err != nil {
		return err
	}
	if _, _, err := t.refill(ctx); err != nil {
		return err
	}
	work, ctx := errgroup.WithContext(ctx)
	measured := make(chan struct{})
	work.Go(func() error {
		defer close(measured)
		waits, err := t.author.timeVerdicts(ctx, t.chosen.Duration)
		t.busyWaits = append(t.busyWaits, waits...)
		return err
	})
	work.Go(func() error { return t.sustain(ctx, measured) })
	return work.Wait()
}

// sustain keeps the backlog up until measured is closed, and fails if it ran low or stood still.
func (t *backlogTrial) sustain(ctx context.Context, measured <-chan struct{}) error {
	began, rescans := time.Now(), 0
	for last := false; !last; {
		select {
		case <-measured:
			last = true
		case <-time.After(refillEvery):
		}
		due, finished, err := t.refill(ctx)
		if err != nil {
			return err
		}
		if due < t.chosen.Backlog {
			return fmt.Errorf("only %d rescans were due, for a backlog of %d", due, t.chosen.Backlog)
		}
		t.fewestDue, rescans = min(t.fewestDue, due), rescans+finished
	}
	if rescans == 0 {
		return fmt.Errorf("no rescan finished in %s", t.chosen.Duration)
	}
	t.rescanRates = append(t.rescanRates, float64(rescans)/time.Since(began).Seconds())
	return nil
}

// refill makes finished rescans due again. It returns how many were still due before, and how many had finished.
func (t *backlogTrial) refill(ctx context.Context) (due, finished int, err error) {
	err = t.rig.sql.QueryRow(ctx, `
		WITH refilled AS (
			UPDATE scans SET due_at = now() WHERE lane = 'rescan' AND due_at > now() AND link_id <= $1::bigint
			AND leased_until IS NULL RETURNING 1)
		SELECT $1 - (SELECT count(*) FROM scans WHERE lane = 'rescan' AND due_at > now() AND link_id <= $1),
		       (SELECT count(*) FROM refilled)`, t.seeded).Scan(&due, &finished)
	if err != nil {
		return 0, 0, fmt.Errorf("refill the backlog: %w", err)
	}
	return due, finished, nil
}

func (t *backlogTrial) report() {
	printWaits := func(name string, waits samples) {
		fmt.Printf("%-12s  wait for a verdict: p50 %.0f ms, p95 %.0f ms, of %d links\n",
			name, waits.percentile(50), waits.percentile(95), len(waits))
	}
	printWaits("no backlog", t.quietWaits)
	printWaits("with backlog", t.busyWaits)
	fmt.Printf("p95 with backlog over p95 without: %.2f\n", t.busyWaits.percentile(95)/t.quietWaits.percentile(95))
	fmt.Printf("rescans a second: %s, with never fewer than %d due\n", t.rescanRates.summary(0), t.fewestDue)
	printTarget(fmt.Sprintf("p95 under %d ms with %d rescans due", targetWaitMilliseconds, t.chosen.Backlog),
		t.busyWaits.percentile(95) < targetWaitMilliseconds)
}
