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

// publishBlockList publishes the policy's block list now, and adds a loop that does so after each
// reload. It publishes at no other time, so workers whose files differ do not undo each other forever.
func (a *App) publishBlockList(ctx context.Context, library *lists.Library) error {
	var published string
	publish := func(ctx context.Context) error {
		current := a.policies.Current()
		if current.Hash == published {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, publishTimeout)
		defer cancel()
		if err := library.Publish(ctx, lists.BlockList, lists.Blocked(current)); err != nil {
			return err
		}
		published = current.Hash
		return nil
	}
	a.loops = append(a.loops, func(ctx context.Context) error {
		failing := false
		return atEachLook(ctx, func() {
			err := publish(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				a.log.Warn("block list not published; trying until it is", "error", err)
			}
			failing = err != nil
		})
	})
	return publish(ctx)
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
