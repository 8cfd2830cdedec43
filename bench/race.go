package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const warmUp = time.Second

// side is one of the things that a scenario compares.
type side struct {
	name string
	// run loads it once, checks the answers, and returns when it is idle again. Round 0 is the warm-up.
	run         func(ctx context.Context, duration time.Duration, round int) (loadResult, error)
	rates, p99s samples
}

// race warms the sides up, runs each once in every round, and prints their medians.
func race(ctx context.Context, chosen settings, sides ...*side) error {
	order := slices.Clone(sides)
	for round, duration := 0, warmUp; round <= chosen.Rounds; round, duration = round+1, chosen.Duration {
		for _, s := range order {
			result, err := s.run(ctx, duration, round)
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			if round > 0 {
				s.rates, s.p99s = append(s.rates, result.perSecond()), append(s.p99s, result.p99Milliseconds())
				fmt.Printf("round %d  %-16s  %7.0f requests/s  p99 %.1f ms\n", round, s.name, result.perSecond(), result.p99Milliseconds())
			}
		}
		// A machine that drifts then favours no side.
		slices.Reverse(order)
	}
	fmt.Println("\nmedian (lowest to highest)")
	for _, s := range sides {
		fmt.Printf("%-16s  %s requests/s  p99 %s ms\n", s.name, s.rates.summary(0), s.p99s.summary(1))
	}
	return nil
}

// printRatio returns the median of the rounds' ratios.
func (s *side) printRatio(baseline *side) float64 {
	ratios := s.rates.over(baseline.rates)
	fmt.Printf("%s over %s: %s\n", s.name, baseline.name, ratios.summary(3))
	return ratios.median()
}

func (s *side) printRatioTarget(baseline *side, target float64) {
	printTarget(fmt.Sprintf("%.1f× %s", target, baseline.name), s.printRatio(baseline) >= target)
}
