package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	steadyVisits    = 4000
	steadyCreations = 40
	steadyAuthors   = 8
	// One visit in campaignShare asks for a link of the campaign.
	campaignShare = 10
)

// steadyLoad is the target deployment's average load, offered at a fixed rate.
type steadyLoad struct {
	admin            *author
	campaign, honest []seeded
	connections      int
	created          int
	// creationP99s are by side.
	creationP99s map[bool]samples
	takedowns    samples
}

// steady compares the latency under a fixed load without and with a takedown.
func steady(ctx context.Context, r *rig, chosen settings) error {
	links, admin, err := seedCampaign(ctx, r, chosen.Campaign)
	if err != nil {
		return err
	}
	s := &steadyLoad{
		admin: admin, campaign: links[:chosen.Campaign], honest: links[chosen.Campaign:],
		connections: chosen.Connections, creationP99s: map[bool]samples{},
	}
	quiet, busy := &side{name: "no takedown", run: s.runQuiet}, &side{name: "during takedown", run: s.runBusy}
	if err := race(ctx, chosen, quiet, busy); err != nil {
		return err
	}
	err = r.await(ctx, "every link to be active", takedownPoll,
		`SELECT count(*) = $1 FROM links WHERE status = 'active'`, len(links)+s.created)
	if err != nil {
		return err
	}
	fmt.Printf("p99 of creations: %s ms without, %s ms during the takedown\n", s.creationP99s[false].summary(1), s.creationP99s[true].summary(1))
	fmt.Printf("takedown of %d links: %s s\n", len(s.campaign), s.takedowns.summary(2))
	printP99Target("redirects' p99", busy.p99s)
	printP99Target("creations' p99", s.creationP99s[true])
	fmt.Printf("check: no request failed, each takedown stopped its links, and all %d new links became active\n", s.created)
	return nil
}

func (s *steadyLoad) runQuiet(ctx context.Context, duration time.Duration, round int) (loadResult, error) {
	return s.during(ctx, false, round, func(ctx context.Context) error { return pause(ctx, duration) })
}

// runBusy lasts from the order until every redirector must obey it, however long a run is set to be.
func (s *steadyLoad) runBusy(ctx context.Context, _ time.Duration, round int) (loadResult, error) {
	if round == 0 {
		return loadResult{}, nil
	}
	var id int64
	result, err := s.during(ctx, true, round, func(ctx context.Context) (err error) {
		var took time.Duration
		id, took, err = s.admin.timeTakedown(ctx, "", campaignOrder, "done")
		s.takedowns = append(s.takedowns, took.Seconds())
		return err
	})
	if err != nil {
		return result, err
	}
	if err := s.admin.expectCampaign(ctx, s.campaign, true); err != nil {
		return result, err
	}
	if _, err := s.admin.timeUndo(ctx, id); err != nil {
		return result, err
	}
	return result, s.admin.expectCampaign(ctx, s.campaign, false)
}

// during offers the load for as long as work takes, and returns the figures of the redirects.
func (s *steadyLoad) during(ctx context.Context, takedown bool, round int, work func(context.Context) error) (loadResult, error) {
	var visitors, authors []func(context.Context) error
	for i := range s.connections {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.admin.address)
		if err != nil {
			return loadResult{}, err
		}
		defer func() { _ = conn.Close() }()
		answers, random := bufio.NewReader(conn), rand.New(rand.NewPCG(uint64(round), uint64(i)))
		visitors = append(visitors, func(context.Context) error { return visit(conn, answers, s.choose(random, takedown)) })
	}
	for range steadyAuthors {
		a := *s.admin
		a.random = rand.New(rand.NewPCG(rand.Uint64(), 0))
		authors = append(authors, func(ctx context.Context) error {
			_, err := a.create(ctx)
			return err
		})
	}

	var visits, creations samples
	began, done := time.Now(), make(chan struct{})
	all, ctx := errgroup.WithContext(ctx)
	all.Go(func() (err error) {
		visits, err = offer(ctx, steadyVisits, done, visitors)
		return err
	})
	all.Go(func() (err error) {
		creations, err = offer(ctx, steadyCreations, done, authors)
		return err
	})
	all.Go(func() error {
		defer close(done)
		return work(ctx)
	})
	if err := all.Wait(); err != nil {
		return loadResult{}, err
	}
	if s.created += len(creations); round > 0 {
		s.creationP99s[takedown] = append(s.creationP99s[takedown], creations.percentile(99))
	}
	return loadResult{Answers: int64(len(visits)), Microseconds: time.Since(began).Microseconds(), P99Microseconds: int64(visits.percentile(99) * 1000)}, nil
}

func (s *steadyLoad) choose(random *rand.Rand, takedown bool) seeded {
	if random.IntN(campaignShare) == 0 {
		l := s.campaign[random.IntN(len(s.campaign))]
		l.goingDown = takedown
		return l
	}
	return s.honest[skewedIndex(random, len(s.honest))]
}

// skewedIndex chooses rank k with a chance near 1/k.
func skewedIndex(random *rand.Rand, count int) int {
	return min(int(math.Pow(float64(count+1), random.Float64())), count) - 1
}

// offer has a free client send a request at each tick, until done is closed. It returns the milliseconds
// from when each was due until its answer, so a server that stalls is charged for the queue behind it.
func offer(ctx context.Context, perSecond int, done <-chan struct{}, clients []func(context.Context) error) (samples, error) {
	due, waits := make(chan time.Time, 60*perSecond), make([]samples, len(clients))
	sending, ctx := errgroup.WithContext(ctx)
	for i, send := range clients {
		sending.Go(func() error {
			for at := range due {
				if err := send(ctx); err != nil {
					return err
				}
				waits[i] = append(waits[i], time.Since(at).Seconds()*1000)
			}
			return nil
		})
	}
	for at, open := time.Now(), true; open; at = at.Add(time.Second / time.Duration(perSecond)) {
		time.Sleep(time.Until(at))
		select {
		case due <- at:
		case <-ctx.Done():
			open = false
		}
		select {
		case <-done:
			open = false
		default:
		}
	}
	close(due)
	err := sending.Wait()
	return slices.Concat(waits...), err
}
