package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	targetRatio           = 0.9
	targetP99Milliseconds = 50
	warmUp                = 2 * time.Second
)

// side is one of the servers that are compared.
type side struct {
	name          string
	server        *process
	countsClicks  bool
	redirectBytes int64
	rates, p99s   samples
}

// redirectRace compares Linkward's cached redirects with bare Gin's fixed one.
type redirectRace struct {
	rig           *rig
	load          load
	clicks        clickLedger
	gin, linkward *side
}

func redirects(ctx context.Context, r *rig, chosen settings) error {
	race, err := newRedirectRace(ctx, r, chosen)
	if err != nil {
		return err
	}
	order := []*side{race.gin, race.linkward}
	for _, s := range order {
		if _, err := race.run(ctx, s, warmUp, 0); err != nil {
			return err
		}
	}
	for round := 1; round <= chosen.Rounds; round++ {
		for _, s := range order {
			result, err := race.run(ctx, s, chosen.Duration, round)
			if err != nil {
				return err
			}
			s.rates, s.p99s = append(s.rates, result.perSecond()), append(s.p99s, result.p99Milliseconds())
			fmt.Printf("round %d  %-8s  %7.0f requests/s  p99 %.1f ms\n", round, s.name, result.perSecond(), result.p99Milliseconds())
		}
		// A machine that drifts then favours neither side.
		slices.Reverse(order)
	}

	// A batch that is counted twice would show only after the total had first been right.
	if err := pause(ctx, clickDelay); err != nil {
		return err
	}
	counted, err := r.awaitClicks(ctx, race.clicks)
	if err != nil {
		return err
	}
	race.report(counted)
	return nil
}

// newRedirectRace seeds the links, starts both servers and fills Linkward's cache.
func newRedirectRace(ctx context.Context, r *rig, chosen settings) (race *redirectRace, err error) {
	race = &redirectRace{rig: r, gin: &side{name: "bare Gin"}, linkward: &side{name: "Linkward", countsClicks: true}}
	fmt.Printf("seeding %d links\n", chosen.Links)
	links, err := r.seed(ctx, chosen.Links)
	if err != nil {
		return nil, err
	}
	if race.load, err = r.newLoad(links, chosen.Connections); err != nil {
		return nil, err
	}
	if race.gin.server, err = r.start(ctx, "linkward/bench/baregin", "-location", links[0].destination); err != nil {
		return nil, err
	}
	if race.linkward.server, err = r.serve(ctx); err != nil {
		return nil, err
	}

	fmt.Println("visiting every link once")
	if err := visitAll(ctx, race.linkward.server, links); err != nil {
		return nil, err
	}
	for _, s := range []*side{race.gin, race.linkward} {
		if s.redirectBytes, err = visitInTurn(ctx, s.server, links[:1]); err != nil {
			return nil, err
		}
	}
	race.clicks.answered = int64(len(links)) + 1
	_, err = r.awaitClicks(ctx, race.clicks)
	return race, err
}

// run loads one side and checks its answers. It returns once their clicks are stored, so that the
// worker does not slow the other side's run.
func (race *redirectRace) run(ctx context.Context, s *side, duration time.Duration, seed int) (loadResult, error) {
	result, err := race.load.run(ctx, s.server, duration, seed)
	if err != nil {
		return loadResult{}, err
	}
	if err := result.checkAllRedirects(s.redirectBytes); err != nil {
		return loadResult{}, fmt.Errorf("%s: %w", s.name, err)
	}
	if s.countsClicks {
		race.clicks.answered += result.Answers
		race.clicks.unseen += int64(race.load.connections)
		_, err = race.rig.awaitClicks(ctx, race.clicks)
	}
	return result, err
}

func (race *redirectRace) report(counted int64) {
	fmt.Println("\nmedian (lowest to highest)")
	for _, s := range []*side{race.gin, race.linkward} {
		fmt.Printf("%-8s  %s requests/s  p99 %s ms\n", s.name, s.rates.summary(0), s.p99s.summary(1))
	}
	ratios := race.linkward.rates.over(race.gin.rates)
	fmt.Printf("%-8s  %s\n\n", "ratio", ratios.summary(3))

	fmt.Println("check: every answer was a 302")
	fmt.Printf("check: %d clicks counted for %d redirects seen; up to %d more were under way when wrk stopped\n",
		counted, race.clicks.answered, race.clicks.unseen)
	printTarget(fmt.Sprintf("%.1f× bare Gin", targetRatio), ratios.median() >= targetRatio)
	printTarget(fmt.Sprintf("p99 under %d ms in every round", targetP99Milliseconds), slices.Max(race.linkward.p99s) < targetP99Milliseconds)
}
