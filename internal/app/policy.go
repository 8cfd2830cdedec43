package app

import (
	"context"
	"time"

	"linkward/internal/safety/lists"
)

const (
	policyLookInterval = 500 * time.Millisecond
	publishTimeout     = time.Minute
)

// reloadPolicy follows the files in the policy folder.
func (a *App) reloadPolicy(ctx context.Context) error {
	a.log.Info("policy in force", "hash", a.policies.Current().Hash)
	var reported string
	return atEachLook(ctx, func() {
		swapped, err := a.policies.Reload()
		// A file that cannot be opened fails at every look.
		if err != nil && err.Error() != reported {
			a.log.Error("policy not reloaded; the old one stays", "hash", a.policies.Current().Hash, "error", err)
		}
		if reported = ""; err != nil {
			reported = err.Error()
		}
		if swapped {
			a.log.Info("policy reloaded", "hash", a.policies.Current().Hash)
		}
	})
}

// republishBlockList returns a loop that publishes the block list after each reload. It publishes at no
// other time, so workers whose files differ do not undo each other forever.
func (a *App) republishBlockList(library *lists.Library) func(context.Context) error {
	published, failing := a.policies.Current().Hash, false
	return func(ctx context.Context) error {
		return atEachLook(ctx, func() {
			current := a.policies.Current()
			if current.Hash == published && !failing {
				return
			}
			attempt, cancel := context.WithTimeout(ctx, publishTimeout)
			defer cancel()
			err := library.Publish(attempt, lists.BlockList, lists.Blocked(current))
			if err != nil && !failing && ctx.Err() == nil {
				a.log.Warn("block list not published; trying until it is", "error", err)
			}
			published, failing = current.Hash, err != nil
		})
	}
}

// atEachLook pauses between calls rather than ticking, so that late calls never come in a burst.
func atEachLook(ctx context.Context, look func()) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(policyLookInterval):
			look()
		}
	}
}
