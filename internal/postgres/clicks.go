package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// RecordClickBatches notes batches as counted, and returns those that were not before. If another
// transaction is recording the same batch, it waits to learn whether that one commits.
func (tx *Tx) RecordClickBatches(ctx context.Context, ids []uuid.UUID) ([]uuid.UUID, error) {
	rows, err := tx.conn.Query(ctx, `
		INSERT INTO click_batches (id) SELECT id FROM unnest($1::uuid[]) id ORDER BY id
		ON CONFLICT DO NOTHING RETURNING id`, ids)
	if err != nil {
		return nil, wrap("record click batches", err)
	}
	fresh, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	return fresh, wrap("record click batches", err)
}

// AddClicks adds to the totals of links, given by id.
func (tx *Tx) AddClicks(ctx context.Context, clicksByLink map[int64]int64) error {
	// Locking rows in the order of ids keeps two workers from deadlocking.
	ids := slices.Sorted(maps.Keys(clicksByLink))
	clicks := make([]int64, len(ids))
	for i, id := range ids {
		clicks[i] = clicksByLink[id]
	}
	_, err := tx.conn.Exec(ctx, `
		INSERT INTO click_counts AS c (link_id, clicks) SELECT unnest($1::bigint[]), unnest($2::bigint[])
		ON CONFLICT (link_id) DO UPDATE SET clicks = c.clicks + excluded.clicks`, ids, clicks)
	return wrap("add clicks", err)
}

// PruneClickBatches forgets the batches that were counted before a time.
func (q *Queries) PruneClickBatches(ctx context.Context, before time.Time) error {
	_, err := q.conn.Exec(ctx, `DELETE FROM click_batches WHERE counted_at < $1`, before)
	return wrap("prune click batches", err)
}
