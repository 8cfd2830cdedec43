package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// UsesSpent returns how many visitors each link has let through under a limit. A link with none is left out.
func (q *Queries) UsesSpent(ctx context.Context, linkIDs []int64) (map[int64]int64, error) {
	rows, err := q.conn.Query(ctx, `SELECT link_id, spent FROM link_uses WHERE link_id = ANY($1)`, linkIDs)
	if err != nil {
		return nil, wrap("read spent uses", err)
	}
	uses := map[int64]int64{}
	var id, spent int64
	_, err = pgx.ForEachRow(rows, []any{&id, &spent}, func() error {
		uses[id] = spent
		return nil
	})
	return uses, wrap("read spent uses", err)
}

// SetUsesSpent records the uses that links have spent elsewhere, by link id. It never gives a use back.
func (tx *Tx) SetUsesSpent(ctx context.Context, uses map[int64]int64) error {
	var ids, counts []int64
	for id, spent := range uses {
		if spent > 0 {
			ids, counts = append(ids, id), append(counts, spent)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	_, err := tx.conn.Exec(ctx, `
		INSERT INTO link_uses (link_id, spent) SELECT * FROM unnest($1::bigint[], $2::bigint[]) ORDER BY 1
		ON CONFLICT (link_id) DO UPDATE SET spent = greatest(link_uses.spent, excluded.spent)`, ids, counts)
	return wrap("record spent uses", err)
}
