package harness

import (
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Exec runs SQL on a shared deployment's database, for what no route can do, such as letting time pass.
func (d *Deployment) Exec(statements string) {
	d.t.Helper()
	conn, err := pgx.Connect(d.t.Context(), d.DatabaseURL)
	require.NoError(d.t, err)
	defer conn.Close(d.t.Context())
	_, err = conn.Exec(d.t.Context(), statements)
	require.NoError(d.t, err)
}
