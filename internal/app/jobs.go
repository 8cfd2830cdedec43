package app

import (
	"time"

	"linkward/internal/report"
	"linkward/internal/stats"
	"linkward/workers"
)

// upkeep returns the scheduled jobs that keep the database tidy and bounded.
func (a *App) upkeep() []workers.Job {
	db := a.storage.DB
	rollups := stats.NewPostgresStore(db)
	return []workers.Job{
		workers.ExpireLinks(db),
		a.resumeTakedowns(),
		a.pruneIdempotencyKeys(),
		{Name: "count-strikes", Every: 30 * time.Second, Run: a.accounts.CountStrikes},
		{Name: "mark-established-accounts", Every: time.Hour, Run: a.accounts.MarkEstablished},
		{Name: "finish-erasures", Every: time.Minute, Run: a.accounts.FinishErasures},
		a.pruneOrigins(),
		{Name: "prune-sessions", Every: time.Hour, Run: db.PruneSessions},
		{Name: "settle-reports", Every: report.SettleInterval, Run: a.reports.Settle},
		{Name: "erase-reporters", Every: time.Hour, Run: a.reports.Erase},
		{Name: "fold-visits", Every: 2 * time.Minute, Run: rollups.Fold},
		{Name: "prune-visits", Every: 24 * time.Hour, Run: rollups.Prune},
		{Name: "prune-change-log", Every: 5 * time.Minute, Run: db.PruneChanges},
	}
}
