package app

import (
	"context"

	"linkward/internal/safety"
	"linkward/internal/safety/feed"
	"linkward/internal/safety/lists"
	"linkward/workers"
)

func (a *App) buildWorker(ctx context.Context) error {
	db := a.storage.DB
	var feeds []feed.Feed
	names := []string{lists.BlockList}
	for _, location := range a.config.Feeds {
		source := feed.New(location)
		feeds, names = append(feeds, source), append(names, source.Name)
	}
	library := lists.NewLibrary(db, names)
	if err := library.Publish(ctx, lists.BlockList, lists.Blocked(a.policies.Current())); err != nil {
		return err
	}

	jobs := append(a.upkeep(), a.storeClicks())
	for _, source := range feeds {
		job := workers.RefreshFeed(source, library, a.config.FeedInterval)
		jobs = append(jobs, job)
		// A file may have changed while no worker ran, and costs nobody anything to read.
		if !source.IsFile {
			continue
		}
		if err := job.Run(ctx); err != nil {
			if _, hasCopy := library.Get(source.Name); !hasCopy {
				return settingError("FEEDS", err)
			}
			a.log.Warn("using the stored copy of a feed", "error", err)
		}
	}

	checks := []safety.Check{lists.AllowCheck{Policies: a.policies}}
	for _, name := range names {
		checks = append(checks, lists.Check{Name: name, Shelf: library})
	}
	options := workers.Options{
		DB: db, Redis: a.patientRedis, Queue: a.queue, Jobs: jobs, Log: a.log,
		Vetter: safety.NewVetter(db, safety.NewScanner(checks...), library, a.policies),
	}
	a.loops = append(a.loops, func(ctx context.Context) error { return workers.Run(ctx, options) })
	a.readiness = append(a.readiness, db.Ping, func(ctx context.Context) error { return a.redis.Ping(ctx).Err() })
	return nil
}
