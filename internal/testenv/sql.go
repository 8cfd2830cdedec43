package testenv

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// SQL is a connection on which a test goes behind the product's back. Its own methods fail the test on an error.
type SQL struct {
	*pgx.Conn
	t testing.TB
}

// Connect returns a connection that lasts as long as the test.
func Connect(t testing.TB, url string) SQL {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close(context.Background())) })
	return SQL{conn, t}
}

// Run executes statements.
func (s SQL) Run(statements string) {
	s.t.Helper()
	_, err := s.Exec(s.t.Context(), statements)
	require.NoError(s.t, err)
}

// Count returns the number of rows in what may follow FROM.
func (s SQL) Count(from string) (rows int) {
	s.t.Helper()
	require.NoError(s.t, s.QueryRow(s.t.Context(), `SELECT count(*) FROM `+from).Scan(&rows))
	return rows
}

// Column returns the result of a query for one column of text.
func (s SQL) Column(query string) []string {
	s.t.Helper()
	rows, err := s.Query(s.t.Context(), query)
	require.NoError(s.t, err)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	return values
}
