package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/app"
)

func TestCommandsThatOnlyReadCreateNothingInAMistypedDataDir(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	storage := app.StorageConfig{DataDir: filepath.Join(dir, "mistyped")}
	backupFile, linksFile := filepath.Join(dir, "first.backup"), filepath.Join(dir, "links.csv")
	require.NoError(t, os.WriteFile(linksFile, []byte("url\nhttps://example.com/\n"), 0o600))

	for name, run := range map[string]func(context.Context, *slog.Logger) error{
		"backup":           (&backupCommand{File: backupFile, StorageConfig: storage}).Run,
		"policy backtest":  (&policyBacktestCommand{PolicyDir: t.TempDir(), StorageConfig: storage}).Run,
		"import --dry-run": (&importCommand{File: linksFile, Timezone: "UTC", DryRun: true, StorageConfig: storage}).Run,
	} {
		require.ErrorContains(t, run(t.Context(), slog.New(slog.DiscardHandler)), "there is no database in "+storage.DataDir, name)
		assert.NoDirExists(t, storage.DataDir, name)
	}
	assert.NoFileExists(t, backupFile)
}
