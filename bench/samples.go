package main

import (
	"fmt"
	"slices"
)

// samples holds one figure from each round or trial.
type samples []float64

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// percentile returns the least figure that so many in a hundred do not exceed.
func (s samples) percentile(percent int) float64 {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1]
}

// over divides round by round, which cancels the noise that both sides of a round met.
func (s samples) over(baseline samples) samples {
	ratios := make(samples, len(s))
	for i := range s {
		ratios[i] = s[i] / baseline[i]
	}
	return ratios
}

// summary gives the median and the spread.
func (s samples) summary(decimals int) string {
	return fmt.Sprintf("%.*f (%.*f to %.*f)", decimals, s.median(), decimals, slices.Min(s), decimals, slices.Max(s))
}

func printTarget(target string, reached bool) {
	outcome := "MISSED"
	if reached {
		outcome = "reached"
	}
	fmt.Printf("target: %s: %s\n", target, outcome)
}
