package app

import (
	"time"

	"linkward/internal/click"
	"linkward/workers"
)

// countClicks returns the redirector's counter, which sends its batches for as long as the process serves.
func (a *App) countClicks() *click.Counter {
	counter := click.NewCounter(a.redis, a.log)
	a.loops = append(a.loops, counter.Run)
	return counter
}

// storeClicks has this process store batches of clicks, and returns the job that tidies up after it.
func (a *App) storeClicks() workers.Job {
	consumer := click.NewConsumer(a.redis, a.storage.DB, a.policies, a.log)
	a.loops = append(a.loops, consumer.Run)
	return workers.Job{Name: "prune-click-batches", Every: time.Hour, Run: consumer.Prune}
}
