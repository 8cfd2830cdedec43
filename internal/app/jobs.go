package app

import (
	"time"

	"linkward/workers"
)

// upkeep returns the scheduled jobs that keep the database tidy and bounded.
func (a *App) upkeep() []workers.Job {
	db := a.storage.DB
	return []workers.Job{
		workers.ExpireLinks(db),
		a.pruneIdempotencyKeys(),
		a.pruneOrigins(),
		{Name: "prune-change-log", Every: 5 * time.Minute, Run: db.PruneChanges},
	}
}
