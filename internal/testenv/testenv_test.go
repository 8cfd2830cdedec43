package testenv_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"linkward/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestDatabasesArePrivate(t *testing.T) {
	drop := func(url string) error {
		conn, err := pgx.Connect(t.Context(), url)
		require.NoError(t, err)
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), "DROP TABLE links CASCADE")
		return err
	}
	require.NoError(t, drop(testenv.DatabaseURL(t)))
	require.NoError(t, drop(testenv.DatabaseURL(t)))
	require.ErrorContains(t, drop(testenv.EmptyDatabaseURL(t)), "does not exist")
	require.NoError(t, testenv.DB(t).Ping(t.Context()))
}

func TestRedisFaults(t *testing.T) {
	server := testenv.Redis(t)
	client := server.Client()
	briefPing := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		return server.Client().Ping(ctx).Err()
	}
	require.NoError(t, client.Set(t.Context(), "key", "value", 0).Err())

	server.Freeze()
	require.Error(t, briefPing())
	server.Thaw()
	require.NoError(t, client.Ping(t.Context()).Err())

	server.Stop()
	require.Error(t, briefPing())
	server.Start()
	require.Equal(t, "value", client.Get(t.Context(), "key").Val())

	server.Wipe()
	require.ErrorIs(t, client.Get(t.Context(), "key").Err(), redis.Nil)
	server.Freeze() // the clean-up must cope with a frozen server
}
