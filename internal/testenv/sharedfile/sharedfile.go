// Package sharedfile reads the public test data that is kept in ../shared, beside the repository.
package sharedfile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Read returns a file's content. Where the folder is absent it skips the test, except in CI.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	goMod, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	require.NoError(t, err)
	content, err := os.ReadFile(filepath.Join(filepath.Dir(string(goMod)), "../shared", name))
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") == "" {
		t.Skipf("../shared/%s is absent", name)
	}
	require.NoError(t, err)
	return content
}
