package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkward/internal/identity"
)

// accountColumns is what scanAccount takes, from accounts as a.
const accountColumns = `a.id, a.email, a.role, a.trust, a.limits, a.created_at`

func scanAccount(row pgx.CollectableRow) (identity.Account, error) {
	var a identity.Account
	err := row.Scan(&a.ID, &a.Email, &a.Role, &a.Trust, &a.Limits, &a.CreatedAt)
	return a, err
}

// AccountsByID returns the accounts with the given ids. An id of zero gives the anonymous account.
func (q *Queries) AccountsByID(ctx context.Context, ids []int64) (map[int64]identity.Account, error) {
	rows, err := q.conn.Query(ctx, `SELECT `+accountColumns+` FROM accounts a WHERE a.id = ANY($1)`, ids)
	if err != nil {
		return nil, wrap("read accounts", err)
	}
	accounts, err := pgx.CollectRows(rows, scanAccount)
	byID := make(map[int64]identity.Account, len(accounts))
	for _, account := range accounts {
		byID[account.ID] = account
	}
	return byID, wrap("read accounts", err)
}
