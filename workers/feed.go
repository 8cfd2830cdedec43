package workers

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkward/internal/evidence"
	"linkward/internal/safety/feed"
	"linkward/internal/safety/lists"
)

// RefreshFeed returns the job that reads a feed and publishes it. A failure keeps the last good copy.
func RefreshFeed(source feed.Feed, library *lists.Library, every time.Duration) Job {
	return Job{Name: source.Name, Every: every, Run: func(ctx context.Context) error {
		keys, err := source.Read(ctx)
		if err != nil {
			return fmt.Errorf("read %s: %w", source.Name, err)
		}
		if _, err := library.Sync(ctx); err != nil {
			return err
		}
		if last, _ := library.Get(source.Name); keys.Len() == 0 && last.Keys.Len() > 0 {
			return errors.New(source.Name + " is empty; its last good copy stays in use")
		}
		return library.Publish(ctx, source.Name, lists.List{Category: evidence.Other, Keys: keys})
	}}
}
