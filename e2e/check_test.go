package e2e_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
	"linkward/internal/safety/safebrowsing/fakegoogle"
)

func TestCheckExplainsURLsWithoutADatabase(t *testing.T) {
	t.Parallel()
	feed := filepath.Join(t.TempDir(), "feed.txt")
	require.NoError(t, os.WriteFile(feed, []byte("bad.example"), 0o600))
	google := fakegoogle.New(t)
	google.Fail(fakegoogle.Status(http.StatusServiceUnavailable))
	d := harness.Private(t, "FEEDS="+feed, "SAFEBROWSING_KEY="+fakegoogle.Key, "SAFEBROWSING_URL="+google.URL)

	offline := d.Run("check", "--offline", "--json", "good.example", "https://gate.example/?u=//bad.example", "ftp://a.example")
	require.Zero(t, offline.ExitCode, offline.Stderr)
	var verdicts []string
	for line := range strings.Lines(offline.Stdout) {
		var checked struct{ Verdict string }
		require.NoError(t, json.Unmarshal([]byte(line), &checked))
		verdicts = append(verdicts, checked.Verdict)
	}
	assert.Equal(t, []string{"clean", "harmful", "refused"}, verdicts)
	assert.Empty(t, google.Requests())

	online := d.Run("check", "good.example")
	assert.Regexp(t, `(?s)^suspicious.*safebrowsing FAILED`, online.Stdout)
	assert.NotContains(t, online.Stdout+online.Stderr, fakegoogle.Key)
	assert.NoDirExists(t, d.DataDir)
}
