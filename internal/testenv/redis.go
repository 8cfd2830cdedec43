package testenv

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// RedisServer is a Redis that one test may use and break as it likes.
type RedisServer struct {
	URL string

	t      testing.TB
	server scratch
}

// Redis starts a server that lasts as long as the test.
func Redis(t testing.TB) *RedisServer {
	t.Helper()
	r := &RedisServer{t: t}
	r.server.options.Redis = true
	t.Cleanup(func() { assert.NoError(t, r.server.discard()) })
	r.Start()
	r.URL = r.server.servers.RedisURL
	return r
}

// Client returns a new client that honours its contexts' deadlines, and is closed when the test ends.
func (r *RedisServer) Client() *redis.Client {
	r.t.Helper()
	options, err := redis.ParseURL(r.URL)
	require.NoError(r.t, err)
	options.ContextTimeoutEnabled = true
	client := redis.NewClient(options)
	r.t.Cleanup(func() { _ = client.Close() }) // the test may have closed it
	return client
}

// Freeze suspends the server: connections stay open, and nothing answers.
func (r *RedisServer) Freeze() { r.signal(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (r *RedisServer) Thaw() { r.signal(syscall.SIGCONT) }

// Stop shuts the server down. Its data is kept.
func (r *RedisServer) Stop() { require.NoError(r.t, r.server.stop()) }

// Start undoes Stop, at the same URL.
func (r *RedisServer) Start() { require.NoError(r.t, r.server.start()) }

// Wipe makes a running server forget its keys and scripts, as a replaced one would have.
func (r *RedisServer) Wipe() {
	client := r.Client()
	require.NoError(r.t, client.FlushAll(context.Background()).Err())
	require.NoError(r.t, client.ScriptFlush(context.Background()).Err())
}

func (r *RedisServer) signal(signal syscall.Signal) {
	text, err := os.ReadFile(filepath.Join(r.server.options.DataDir, "redis", "redis.pid"))
	require.NoError(r.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(r.t, err)
	require.NoError(r.t, syscall.Kill(pid, signal))
}
