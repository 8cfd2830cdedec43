package e2e_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestDoctorBesideARunningService(t *testing.T) {
	t.Parallel()
	deployment := harness.Private(t, "TRUSTED_PROXY=127.0.0.1")
	origin, err := url.Parse(deployment.Serve().URL)
	require.NoError(t, err)

	var direct harness.Result
	harness.Await(t, "a worker to finish a job", func() bool {
		direct = deployment.Run("doctor", "--base-url", origin.String())
		return strings.Contains(direct.Stdout, "ok    workers")
	})
	assert.Zero(t, direct.ExitCode, direct.Stdout)
	assert.Contains(t, direct.Stdout, "ok    Redis: answers")
	assert.Contains(t, direct.Stdout, "warn  threat sources")
	assert.Contains(t, direct.Stderr, "LINKWARD_TRUSTED_PROXIES", "the misspelt variable's nearest name")

	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(origin))
	defer proxy.Close()
	proxied := deployment.Run("doctor", "--base-url", proxy.URL)
	assert.Equal(t, 1, proxied.ExitCode)
	assert.Contains(t, proxied.Stdout, "FAIL  proxy: is not trusted")
}
