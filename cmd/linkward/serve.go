package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/debug"
	"slices"

	"linkward/internal/app"
)

type serveCommand struct {
	app.Config
}

func (c *serveCommand) Run(ctx context.Context, log *slog.Logger) (err error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(c.gcPercent())
	}
	process, err := app.New(ctx, c.Config, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, process.Close()) }()

	if err := process.Greet(ctx, os.Stdout); err != nil {
		return err
	}
	return process.Run(ctx)
}

// gcPercent leaves about as much room for garbage whatever the size of the link cache. The cache counts
// as live heap from the start, but costs a collection nothing, so room in proportion to it would be wasted.
func (c *serveCommand) gcPercent() int {
	const roomMB, otherHeapMB, least = 64, 20, 10
	liveMB := otherHeapMB
	if slices.Contains(c.Roles, app.RoleRedirect) {
		liveMB += int(c.CacheMB)
	}
	return max(100*roomMB/liveMB, least)
}

type migrateCommand struct {
	app.StorageConfig
}

func (c *migrateCommand) Run(ctx context.Context, log *slog.Logger) error {
	storage, err := app.OpenDatabase(ctx, c.StorageConfig, log)
	if err != nil {
		return err
	}
	return storage.Close()
}
