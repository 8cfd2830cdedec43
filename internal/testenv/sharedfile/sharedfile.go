// Package sharedfile reads the public test data that is kept in ../shared, beside the repository.
package sharedfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Read returns a file's content. Where the folder is absent it skips the test, except in CI.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	content, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../../shared", name))
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") == "" {
		t.Skipf("../shared/%s is absent", name)
	}
	require.NoError(t, err)
	return content
}
