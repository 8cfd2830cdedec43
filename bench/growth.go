package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	growthFactor      = 10
	targetGrowthRatio = 0.9
	// restMB is what a process may take beside its cache, for code, buffers and the worker.
	restMB = 192
	// copyLifetime is how long the product keeps a cached link.
	copyLifetime = 10 * time.Minute
)

// growth compares redirects over --links links with those over ten times as many, each on storage of its own.
func growth(ctx context.Context, r *rig, chosen settings) error {
	return r.withSibling(ctx, func(other *rig) error {
		var products []*redirector
		var sides []*side
		began := time.Now()
		for i, count := range []int{chosen.Links, growthFactor * chosen.Links} {
			product, err := newGrown(ctx, []*rig{r, other}[i], count, chosen)
			if err != nil {
				return err
			}
			products, sides = append(products, product), append(sides, product.side(fmt.Sprintf("%d links", count)))
		}
		if err := race(ctx, chosen, sides...); err != nil {
			return err
		}
		if time.Since(began) >= copyLifetime {
			return errors.New("cached links may have expired during the runs, which would skew the ratio: ask for fewer --links or --rounds")
		}
		sides[1].printRatioTarget(sides[0], targetGrowthRatio)
		for i, product := range products {
			peak := peakBytes(product.server.pid) >> 20
			if peak == 0 {
				return errors.New("measuring memory needs Linux's /proc")
			}
			printTarget(fmt.Sprintf("peak memory with %s (%d MiB) within twice CACHE_MB (%d) plus %d", sides[i].name, peak, chosen.CacheMB, restMB),
				peak <= 2*chosen.CacheMB+restMB)
			if err := product.printChecks(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// newGrown visits every link, the most popular last, so that they are the ones left in the cache.
func newGrown(ctx context.Context, r *rig, count int, chosen settings) (*redirector, error) {
	links, err := r.seed(ctx, count)
	if err != nil {
		return nil, err
	}
	skewed, err := r.newVisits("skewed", links, chosen.Connections)
	if err != nil {
		return nil, err
	}
	slices.Reverse(links)
	return newRedirector(ctx, r, skewed, links, fmt.Sprintf("--cache-mb=%d", chosen.CacheMB))
}
