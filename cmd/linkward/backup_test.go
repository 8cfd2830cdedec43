package main

import (
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBackupOfAMistypedDataDirCreatesNothing(t *testing.T) {
	t.Parallel()
	command := backupCommand{File: filepath.Join(t.TempDir(), "first.backup")}
	command.DataDir = filepath.Join(t.TempDir(), "mistyped")

	err := command.Run(t.Context(), slog.New(slog.DiscardHandler))

	require.ErrorContains(t, err, "there is no database in "+command.DataDir)
	assert.NoDirExists(t, command.DataDir)
	assert.NoFileExists(t, command.File)
}
