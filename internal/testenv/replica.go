package testenv

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/migrations"
)

// Replication is a migrated primary and a standby that streams from it, both private to the test.
type Replication struct {
	PrimaryURL, ReplicaURL string

	t                testing.TB
	primary, standby scratch
}

// Replicate starts both servers.
func Replicate(t testing.TB) *Replication {
	t.Helper()
	r := &Replication{t: t}
	r.primary.options.Postgres, r.standby.options.Postgres = true, true
	t.Cleanup(func() {
		assert.NoError(t, r.standby.discard())
		assert.NoError(t, r.primary.discard())
	})
	require.NoError(t, r.primary.start())
	r.PrimaryURL = r.primary.servers.DatabaseURL
	require.NoError(t, migrations.Apply(t.Context(), r.PrimaryURL))
	// Under root the standby runs as another user, who has to reach the primary's socket.
	require.NoError(t, os.Chmod(r.primary.options.DataDir, 0o711)) // the folder inside stays private

	var err error
	r.standby.options.DataDir, err = os.MkdirTemp("", "linkward-test") //nolint:usetesting // the server's user cannot enter t.TempDir
	require.NoError(t, err)
	program := filepath.Join(r.ask(r.PrimaryURL, `SELECT setting FROM pg_config WHERE name = 'BINDIR'`), "pg_basebackup")
	output, err := exec.CommandContext(t.Context(), program, "--dbname", r.PrimaryURL, // the test's own server names it
		"--pgdata", filepath.Join(r.standby.options.DataDir, "postgres", "data"),
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest").CombinedOutput()
	require.NoError(t, err, "%s", output)
	r.StartReplica()
	return r
}

// StartReplica starts the standby again, at the same URL.
func (r *Replication) StartReplica() {
	require.NoError(r.t, r.standby.start())
	r.ReplicaURL = r.standby.servers.DatabaseURL
}

// StopReplica shuts the standby down.
func (r *Replication) StopReplica() { require.NoError(r.t, r.standby.stop()) }

// Pause returns once the standby has stopped replaying.
func (r *Replication) Pause() {
	r.ask(r.ReplicaURL, `SELECT pg_wal_replay_pause()::text`)
	r.await(`SELECT (pg_get_wal_replay_pause_state() = 'paused')::text`)
}

// CatchUp resumes replay, and returns once the standby has all that the primary has committed.
func (r *Replication) CatchUp() {
	r.ask(r.ReplicaURL, `SELECT pg_wal_replay_resume()::text`)
	position := r.ask(r.PrimaryURL, `SELECT pg_current_wal_flush_lsn()::text`)
	r.await(`SELECT (pg_last_wal_replay_lsn() >= '` + position + `')::text`)
}

func (r *Replication) await(condition string) {
	for deadline := time.Now().Add(30 * time.Second); r.ask(r.ReplicaURL, condition) != "true"; time.Sleep(10 * time.Millisecond) {
		require.True(r.t, time.Now().Before(deadline), "never true on the replica: %s", condition)
	}
}

func (r *Replication) ask(url, query string) (answer string) {
	conn, err := pgx.Connect(r.t.Context(), url)
	require.NoError(r.t, err)
	defer func() { assert.NoError(r.t, conn.Close(context.Background())) }()
	require.NoError(r.t, conn.QueryRow(r.t.Context(), query).Scan(&answer))
	return answer
}
