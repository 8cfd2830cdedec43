package workers

import (
	"context"
	"errors"
	"time"

	"linkward/internal/safety/feed"
)

// feedPoll is how often a feed's stored state is asked whether it is due.
const feedPoll = 10 * time.Second

// RefreshFeed returns the job that keeps a feed fresh. The refresher reports a feed's failures and paces its retries.
func RefreshFeed(refresher *feed.Refresher, source feed.Feed) Job {
	return Job{Name: source.Name, Every: min(refresher.Interval, feedPoll), Run: func(ctx context.Context) error {
		err := refresher.RefreshIfDue(ctx, source, time.Now())
		if _, reported := errors.AsType[*feed.KeptError](err); reported {
			return nil
		}
		return err
	}}
}
