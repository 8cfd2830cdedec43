package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	targetTakedown = 10 * time.Second
	takedownPoll   = 50 * time.Millisecond
	// One stored link in landingEvery has a second hop.
	landingEvery = 4
	// afterglow is the time that a wrong takedown has to show, after the last right one.
	afterglow = 2 * time.Second

	standingEntry = "unrelated.example"
	feedRows      = ` FROM threat_lists WHERE name LIKE 'feed:%'`
)

// takedown is the disabling of one link.
type takedown struct {
	LinkID int64
	At     time.Time
}

// listing measures how soon stored links are disabled once a feed lists them.
func listing(ctx context.Context, r *rig, chosen settings) error {
	began := time.Now()
	doomed, err := seedListing(ctx, r, chosen)
	if err != nil {
		return err
	}
	fmt.Printf("seeded %d links in %.0f s\n", chosen.Stored, time.Since(began).Seconds())

	feed := filepath.Join(r.dir, "threats.txt")
	if err := writeFeed(feed, nil); err != nil {
		return err
	}
	if _, err := r.serve(ctx, "--feeds="+feed, "--feed-interval=1s"); err != nil {
		return err
	}
	if err := r.await(ctx, "the feed", takedownPoll, `SELECT count(*) = 1`+feedRows); err != nil {
		return err
	}
	if err := writeFeed(feed, doomed); err != nil {
		return err
	}
	written := time.Now()
	err = r.await(ctx, "the takedowns", takedownPoll, `SELECT count(DISTINCT link_id) >= $1 FROM restrictions`, len(doomed))
	if err != nil {
		return err
	}
	ended := time.Now()
	var refreshed time.Time
	if err := r.sql.QueryRow(ctx, `SELECT published_at`+feedRows).Scan(&refreshed); err != nil {
		return fmt.Errorf("read the time of the refresh: %w", err)
	}

	if err := pause(ctx, afterglow); err != nil {
		return err
	}
	takedowns, err := r.takedowns(ctx)
	if err != nil {
		return err
	}
	if err := checkTakedowns(doomed, takedowns); err != nil {
		return err
	}
	fmt.Printf("exactly the %d listed links were disabled, most visited first\n", len(doomed))
	fmt.Printf("the last: %.1f s after the refresh, %.1f s after the file was written\n",
		ended.Sub(refreshed).Seconds(), ended.Sub(written).Seconds())
	printTarget(fmt.Sprintf("%d of %d links down within %s", len(doomed), chosen.Stored, targetTakedown),
		ended.Sub(refreshed) <= targetTakedown)
	return nil
}

// seedListing stores the links, and returns those that are to be listed, most visited first.
func seedListing(ctx context.Context, r *rig, chosen settings) (doomed []seeded, err error) {
	random := rand.New(rand.NewPCG(7, 8))
	links := invent(chosen.Stored)
	for i := 0; i < len(links); i += landingEvery {
		links[i].landing = randomDestination(random)
	}
	if err := r.store(ctx, links); err != nil {
		return nil, err
	}
	var ids []int64
	for _, i := range random.Perm(len(links))[:chosen.Matches] {
		doomed, ids = append(doomed, links[i]), append(ids, links[i].id)
	}
	_, err = r.sql.Exec(ctx, `
		INSERT INTO click_counts (link_id, clicks)
		SELECT id, cardinality($1::bigint[]) + 1 - rank FROM unnest($1::bigint[]) WITH ORDINALITY listed(id, rank)`, ids)
	return doomed, err
}

// writeFeed lists the last hop of each link. The file is replaced whole, so no refresh reads half of it.
func writeFeed(path string, links []seeded) error {
	entries := []string{standingEntry}
	for _, l := range links {
		entries = append(entries, cmp.Or(l.landing, l.destination))
	}
	if err := os.WriteFile(path+".new", []byte(strings.Join(entries, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// takedowns returns the disabled links. It fails if any link is neither that nor active.
func (r *rig) takedowns(ctx context.Context) ([]takedown, error) {
	var others int
	err := r.sql.QueryRow(ctx, `SELECT count(*) FROM links WHERE status NOT IN ('active', 'disabled')`).Scan(&others)
	if err != nil {
		return nil, err
	}
	if others > 0 {
		return nil, fmt.Errorf("%d links are neither active nor disabled", others)
	}
	rows, err := r.sql.Query(ctx, `SELECT id, updated_at FROM links WHERE status = 'disabled'`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[takedown])
}

// checkTakedowns compares quarters, because links that go down in one transaction have no order.
func checkTakedowns(doomed []seeded, takedowns []takedown) error {
	if len(takedowns) != len(doomed) {
		return fmt.Errorf("%d links are disabled, for %d listed ones", len(takedowns), len(doomed))
	}
	byLink := make(map[int64]time.Time, len(takedowns))
	for _, t := range takedowns {
		byLink[t.LinkID] = t.At
	}
	times := make([]time.Time, len(doomed))
	for i, l := range doomed {
		if times[i] = byLink[l.id]; times[i].IsZero() {
			return fmt.Errorf("the listed link %s is still active", l.code)
		}
	}
	quarter := len(times) / 4
	lastBusy := slices.MaxFunc(times[:quarter], time.Time.Compare)
	firstQuiet := slices.MinFunc(times[len(times)-quarter:], time.Time.Compare)
	if lastBusy.After(firstQuiet) {
		return fmt.Errorf("one of the least visited links went down %s before one of the most visited", lastBusy.Sub(firstQuiet))
	}
	return nil
}
