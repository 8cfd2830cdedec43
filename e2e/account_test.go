package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestAccountCommands(t *testing.T) {
	t.Parallel()
	type account struct{ Email, Role, Trust string }
	deployment := harness.Shared(t, "LOG_LEVEL=debug", "ROLE=admin", "TRUST=trusted")
	var log strings.Builder
	keyFrom := func(arguments ...string) string {
		result := deployment.Run(arguments...)
		require.Zero(t, result.ExitCode, result.Stderr)
		require.Regexp(t, `^lw_[0-9a-f]{64}\n$`, result.Stdout)
		log.WriteString(result.Stderr)
		return strings.TrimSpace(result.Stdout)
	}

	first := keyFrom("account", "create", "--email", "Ada@example.com")
	process := deployment.Serve()
	second := keyFrom("account", "key", "--email", "ADA@example.com")
	for _, key := range []string{first, second} {
		holder := harness.Expect[account](t, http.StatusOK, process.Client(key).Do(http.MethodGet, "/api/v1/account", nil))
		require.Equal(t, account{Email: "ada@example.com", Role: "member", Trust: "new"}, holder)
	}
	require.Equal(t, http.StatusUnauthorized, process.Client(first+"0").Do(http.MethodGet, "/api/v1/account", nil).Status)

	for cause, arguments := range map[string][]string{
		"exists already":   {"account", "create", "--email", "ada@example.com"},
		"name@example.com": {"account", "create", "--email", "ada"},
		"--role":           {"account", "create", "--email", "bo@example.com", "--role", "owner"},
		"no account":       {"account", "key", "--email", "bo@example.com"},
	} {
		result := deployment.Run(arguments...)
		require.NotZero(t, result.ExitCode, cause)
		require.Contains(t, result.Stderr, cause)
		require.Empty(t, result.Stdout, cause)
	}

	process.Stop()
	require.NotContains(t, log.String()+process.Stdout()+process.Stderr(), "lw_")
}
