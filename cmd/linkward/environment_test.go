package main

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(arguments ...string) (*commands, error) {
	cli := &commands{}
	_, err := newParser(cli).Parse(arguments)
	return cli, nameVariable(err)
}

func secretFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestSecretsComeFromFiles(t *testing.T) {
	t.Setenv("LINKWARD_WEBRISK_KEY_FILE", secretFile(t, " a key \r\n"))
	t.Setenv("LINKWARD_FEEDS_FILE", secretFile(t, "urlhaus,phishtank\n"))
	t.Setenv("LINKWARD_GEOIP_FILE", "countries.mmdb")
	cli, err := parse("serve")
	require.NoError(t, err)
	assert.Equal(t, " a key ", cli.Serve.WebRiskKey)
	assert.Equal(t, []string{"urlhaus", "phishtank"}, cli.Serve.Feeds)
	assert.Equal(t, "countries.mmdb", cli.Serve.GeoIPFile)

	cli, err = parse("serve", "--webrisk-key=flag")
	require.NoError(t, err)
	assert.Equal(t, "flag", cli.Serve.WebRiskKey)

	for path, want := range map[string]string{secretFile(t, "\n"): "is empty", secretFile(t, "a\nb"): "one line", "hunter2": "no such file"} {
		t.Setenv("LINKWARD_WEBRISK_KEY_FILE", path)
		_, err = parse("serve")
		require.ErrorContains(t, err, "LINKWARD_WEBRISK_KEY_FILE: ")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	t.Setenv("LINKWARD_WEBRISK_KEY", "too")
	_, err = parse("serve")
	require.ErrorContains(t, err, "both LINKWARD_WEBRISK_KEY and LINKWARD_WEBRISK_KEY_FILE are set")
}

func TestAnInvalidSettingIsNamed(t *testing.T) {
	for flag, value := range map[string]string{
		"roles": "cook", "code-alphabet": "base1", "cache-mb": "lots", "drain-time": "5", "probe": "perhaps", "log-level": "loud", "feed-interval": "0s",
	} {
		t.Run(flag, func(t *testing.T) {
			name := variablePrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
			_, err := parse("serve", "--"+flag+"="+value)
			require.ErrorContains(t, err, name)
			t.Setenv(name, value)
			_, err = parse("serve")
			require.ErrorContains(t, err, name)
		})
	}
}

func TestAMisspeltVariableIsPointedOut(t *testing.T) {
	t.Parallel()
	var logged strings.Builder
	warnOfMisspellings(slog.New(slog.NewTextHandler(&logged, nil)), newParser(&commands{}).Model.Node, []string{
		"HOME=/", "LINKWARD_API_KEY=k", "LINKWARD_GEOIP_FILE=f", "LINKWARD_SMTP_URL_FILE=f",
		"LINKWARD_DATBASE_URL=hunter2", "linkward_feeds=x", "LINKWARD_WEB_RISK_KEY_FILE=f",
	})
	assert.Equal(t, 3, strings.Count(logged.String(), "level=WARN"))
	assert.Contains(t, logged.String(), "variable=LINKWARD_DATBASE_URL nearest=LINKWARD_DATABASE_URL\n")
	assert.Contains(t, logged.String(), "variable=linkward_feeds nearest=LINKWARD_FEEDS\n")
	assert.Contains(t, logged.String(), "nearest=LINKWARD_WEBRISK_KEY_FILE\n")
	assert.NotContains(t, logged.String(), "hunter2")
}
