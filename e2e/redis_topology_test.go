package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
	"linkward/internal/testenv"
)

const evictionWarning = "may evict"

// redisPair is two processes on one Redis URL, whose accounts may each make dailyLinks links.
type redisPair struct {
	*harness.Deployment
	t          *testing.T
	processes  [2]*harness.Process
	dailyLinks int
}

func servePair(t *testing.T, dailyLinks int, settings ...string) redisPair {
	t.Helper()
	limits, err := os.ReadFile("../policies/limits.yaml")
	require.NoError(t, err)
	policyDir := t.TempDir()
	lowered := strings.Replace(string(limits), "\ntrusted:\n", fmt.Sprintf("\ntrusted:\n  per_day: %d\n", dailyLinks), 1)
	require.NoError(t, os.WriteFile(filepath.Join(policyDir, "limits.yaml"), []byte(lowered), 0o600))
	deployment := harness.Private(t, append(settings, "POLICY_DIR="+policyDir, "DATABASE_URL="+testenv.DatabaseURL(t))...)
	return redisPair{Deployment: deployment, t: t, processes: [2]*harness.Process{deployment.Serve(), deployment.Serve()}, dailyLinks: dailyLinks}
}

// useUpAnAccount makes a new account's links through both processes, visits each on both, and awaits the counts.
func (p redisPair) useUpAnAccount() (key string) {
	p.t.Helper()
	key = p.Account("member")
	var codes []string
	for i := range p.dailyLinks {
		link := p.processes[i%2].Client(key).CreateActive(fmt.Sprint("https://example.com/", i))
		requireRedirect(p.t, p.processes[0], link)
		requireRedirect(p.t, p.processes[1], link)
		codes = append(codes, link.Code)
	}
	owner := p.processes[0].Client(key)
	for _, code := range codes {
		harness.Await(p.t, "both clicks on "+code, func() bool { return owner.Get(code).ClickCount >= 2 })
		require.EqualValues(p.t, 2, owner.Get(code).ClickCount)
	}
	return key
}

// requireLimited needs Redis to pass: each process alone has seen only half of the account's links.
func (p redisPair) requireLimited(key string) {
	p.t.Helper()
	for _, process := range p.processes {
		answer := process.Client(key).Do(http.MethodPost, harness.LinksPath, harness.JSON(p.t, harness.Draft{LongURL: "https://example.com/more"}))
		require.Equal(p.t, "rate_limited", harness.Expect[harness.Problem](p.t, http.StatusTooManyRequests, answer).Code)
	}
}

func cachedLinks(t *testing.T, servers ...*redis.Client) (count int) {
	t.Helper()
	for _, server := range servers {
		keys, err := server.Keys(t.Context(), "linkward:link:*").Result()
		require.NoError(t, err)
		count += len(keys)
	}
	return count
}

func TestSentinelFailsOverBesideACacheThatEvicts(t *testing.T) {
	t.Parallel()
	group, cache := testenv.Sentinel(t), testenv.Redis(t)
	cacheClient := cache.Client()
	letEvict(t, cacheClient)
	pair := servePair(t, 2, "REDIS_URL="+group.URL, "CACHE_REDIS_URL="+cache.URL)
	pair.requireLimited(pair.useUpAnAccount())

	group.Failover()
	pair.useUpAnAccount()

	harness.Await(t, "the links to be cached", func() bool { return cachedLinks(t, cacheClient) > 0 })
	assert.Empty(t, cacheClient.Keys(t.Context(), "*{*").Val(), "limits, tasks and clicks stay out of the cache's Redis")
	assert.NotContains(t, pair.processes[0].Stderr(), evictionWarning)
}

func TestClusterCarriesEverything(t *testing.T) {
	t.Parallel()
	cluster := testenv.Cluster(t)
	letEvict(t, cluster.Nodes[2])
	pair := servePair(t, 6, "REDIS_URL="+cluster.URL)
	pair.requireLimited(pair.useUpAnAccount())

	harness.Await(t, "the links to be cached", func() bool { return cachedLinks(t, cluster.Nodes...) > 0 })
	harness.Await(t, "a warning about the one master", func() bool { return strings.Contains(pair.processes[0].Stderr(), evictionWarning) })
	for _, node := range cluster.Nodes {
		// Some callers fall back in silence, but the server counts what it refused.
		refusals, err := node.Info(t.Context(), "errorstats").Result()
		require.NoError(t, err)
		assert.NotContains(t, refusals, "CROSSSLOT")
	}
}

func TestABadRedisURLIsRefusedByName(t *testing.T) {
	t.Parallel()
	result := harness.Private(t, "CACHE_REDIS_URL=redis+cluster://:hunter2@cache.test").Run("serve")
	assert.NotZero(t, result.ExitCode)
	assert.Contains(t, result.Stderr, "LINKWARD_CACHE_REDIS_URL: server 1 in the URL is not written as host:port")
	assert.NotContains(t, result.Stdout+result.Stderr, "hunter2")
}

func letEvict(t *testing.T, server *redis.Client) {
	t.Helper()
	require.NoError(t, server.ConfigSet(t.Context(), "maxmemory", "1gb").Err())
	require.NoError(t, server.ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lru").Err())
}
