package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"linkward/internal/audit"
	"linkward/internal/evidence"
	"linkward/internal/link"
	"linkward/internal/postgres"
)

const (
	seedChunk  = 2000
	codeLength = 7
	// destinationLength is the same for all, so that every redirect is an answer of one size.
	destinationLength = 112
)

// seeded is a link in the rig's database.
type seeded struct{ code, destination string }

// seed stores active links that are not due for a scan. They are the same in every run, and the
// order in which they are returned is unrelated to that of their rows.
func (r *rig) seed(ctx context.Context, count int) ([]seeded, error) {
	random := rand.New(rand.NewPCG(1, 2))
	links := make([]seeded, count)
	for i := range links {
		links[i] = seeded{code: randomCode(random, i), destination: randomDestination(random)}
	}

	inserts, insertCtx := errgroup.WithContext(ctx)
	inserts.SetLimit(runtime.NumCPU())
	for chunk := range slices.Chunk(links, seedChunk) {
		inserts.Go(func() error { return r.insertActive(insertCtx, chunk) })
	}
	if err := inserts.Wait(); err != nil {
		return nil, fmt.Errorf("seed links: %w", err)
	}
	// Upkeep that the load would bring on is done now, and not in the middle of a timed run.
	for _, statement := range []string{
		`UPDATE scans SET lane = 'rescan', due_at = now() + interval '1 day'`,
		`TRUNCATE link_changes`, `VACUUM ANALYZE`, `CHECKPOINT`,
	} {
		if _, err := r.sql.Exec(ctx, statement); err != nil {
			return nil, fmt.Errorf("seed links: %w", err)
		}
	}
	random.Shuffle(count, func(i, j int) { links[i], links[j] = links[j], links[i] })
	return links, nil
}

func (r *rig) insertActive(ctx context.Context, chunk []seeded) error {
	act := audit.Act{Actor: audit.Actor{Kind: audit.BySystem}, At: time.Now()}
	links := make([]*link.Link, len(chunk))
	for i, s := range chunk {
		links[i] = &link.Link{Domain: link.Domain{ID: link.DefaultDomainID}, Code: s.code}
		links[i].Begin(act, s.destination, link.LaneBulk)
		links[i].Judge(act.At, link.Judgement{Verdict: evidence.Verdict{Severity: evidence.Clean}})
	}
	return r.db.InTx(ctx, func(tx *postgres.Tx) error {
		taken, err := tx.InsertLinks(ctx, links)
		if len(taken) > 0 {
			return fmt.Errorf("the code %s is taken", taken[0].Code)
		}
		return err
	})
}

// randomCode returns a code in mixed case that differs from that of any other number, in any case.
func randomCode(random *rand.Rand, number int) string {
	const (
		digits = "0123456789abcdefghijklmnopqrstuvwxyz"
		// stride shares no factor with 36, so multiples of it run through all codes before one repeats.
		stride = 48_431_717_359
	)
	code := make([]byte, codeLength)
	rest := uint64(number+1) * stride
	for i := range code {
		code[i], rest = digits[rest%36], rest/36
		if code[i] >= 'a' && random.IntN(2) == 0 {
			code[i] -= 'a' - 'A'
		}
	}
	return string(code)
}

// randomDestination returns a campaign link to one of 5,000 sites that cannot exist.
func randomDestination(random *rand.Rand) string {
	sections := []string{"blog", "products", "news", "docs", "events"}
	url := fmt.Sprintf("https://www.site-%d.example/%s/article-%d?utm_source=newsletter&utm_campaign=",
		random.IntN(5000), sections[random.IntN(len(sections))], random.IntN(1_000_000))
	for len(url) < destinationLength {
		url += string('a' + random.Int32N(26))
	}
	return url
}
