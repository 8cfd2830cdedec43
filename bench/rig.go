package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkward/internal/local"
	"linkward/internal/postgres"
	"linkward/migrations"
)

// rig is a fresh deployment for one scenario: a temporary folder, and a PostgreSQL and a Redis in it
// with the settings that `linkward serve` gives its private servers.
type rig struct {
	dir     string
	servers *local.Servers
	db      *postgres.DB
	// sql is for what the product has no query for.
	sql       *pgxpool.Pool
	processes []*process
}

// withRig runs work on a new rig, and leaves no process or file behind.
func withRig(ctx context.Context, work func(*rig) error) (err error) {
	r := &rig{}
	if r.dir, err = os.MkdirTemp("", "linkward-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.dir)) }()

	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if r.servers, err = local.Open(ctx, local.Options{DataDir: r.dir, Postgres: true, Redis: true, Log: log}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.servers.Close()) }()

	if err := migrations.Apply(ctx, r.servers.DatabaseURL); err != nil {
		return err
	}
	if r.db, err = postgres.Open(ctx, r.servers.DatabaseURL); err != nil {
		return err
	}
	defer r.db.Close()
	if r.sql, err = pgxpool.New(ctx, r.servers.DatabaseURL); err != nil {
		return err
	}
	defer r.sql.Close()

	defer func() {
		for _, p := range slices.Backward(r.processes) {
			p.stop()
		}
	}()
	return work(r)
}

// build compiles a main package of this module and returns the binary's path.
func (r *rig) build(ctx context.Context, importPath string) (string, error) {
	binary := filepath.Join(r.dir, path.Base(importPath))
	compile := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", binary, importPath)
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", importPath, err, output)
	}
	return binary, nil
}

// serve starts `linkward serve` on the rig's storage, with any further flags.
func (r *rig) serve(ctx context.Context, flags ...string) (*process, error) {
	arguments := []string{
		"serve", "--listen=127.0.0.1:0", "--database-url=" + r.servers.DatabaseURL, "--redis-url=" + r.servers.RedisURL,
	}
	return r.start(ctx, "linkward/cmd/linkward", append(arguments, flags...)...)
}

// start builds a server and runs it until the rig is taken down.
func (r *rig) start(ctx context.Context, importPath string, arguments ...string) (*process, error) {
	binary, err := r.build(ctx, importPath)
	if err != nil {
		return nil, err
	}
	p, err := startProcess(ctx, binary, arguments...)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", importPath, err)
	}
	r.processes = append(r.processes, p)
	return p, nil
}
