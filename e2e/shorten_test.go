package e2e_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestShortenFromATerminal(t *testing.T) {
	t.Parallel()
	d := harness.Shared(t, feedOf(t, "bad.example"))
	server := d.Serve()
	terminal := harness.Private(t, "BASE_URL="+server.URL, "API_KEY="+d.Account("member"), "TITLE=ignored", "JSON=true")

	plain := terminal.Run("shorten", "shop.example", "--alias", "sale")
	assert.Zero(t, plain.ExitCode)
	assert.Equal(t, server.URL+"/sale\n", plain.Stdout)
	assert.Contains(t, plain.Stderr, `is ignored" variable=LINKWARD_TITLE`)

	whole := terminal.Run("shorten", "shop.example", "--json", "--title", "Boots", "--tag", "a,b", "--tag", "c", "--expiry-days", "2")
	var link struct {
		Title     string   `json:"title"`
		Tags      []string `json:"tags"`
		ExpiresAt string   `json:"expires_at"`
	}
	require.NoError(t, json.Unmarshal([]byte(whole.Stdout), &link), whole.Stderr)
	assert.Equal(t, "Boots", link.Title)
	assert.Equal(t, []string{"a,b", "c"}, link.Tags)
	assert.NotEmpty(t, link.ExpiresAt)

	listed := terminal.Run("shorten", "bad.example", "--alias", "listed")
	assert.Equal(t, 3, listed.ExitCode)
	assert.Equal(t, server.URL+"/listed\n", listed.Stdout)
	assert.Contains(t, listed.Stderr, "is disabled")

	for flag, code := range map[string]string{"--alias=sale": "alias_taken", "--expiry-days=0": "expiry_out_of_range"} {
		refused := terminal.Run("shorten", "shop.example", flag)
		assert.Equal(t, 1, refused.ExitCode)
		assert.Empty(t, refused.Stdout)
		assert.Contains(t, refused.Stderr, ". ("+code+")")
	}
}

func TestCompletion(t *testing.T) {
	d := harness.Private(t)
	assert.Contains(t, d.Run("completion", "bash").Stdout, "-C linkward linkward")
	for line, want := range map[string][]string{
		"linkward sho": {"shorten"}, "linkward shorten --a": {"--alias", "--api-key"}, "linkward completion ": {"bash", "fish", "zsh"},
	} {
		t.Setenv("COMP_LINE", line)
		assert.ElementsMatch(t, want, strings.Fields(d.Run().Stdout), line)
	}
}
