package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkward/internal/evidence"
)

// listsLock is the advisory lock that verdicts share, and that publishing a list takes alone.
// A share lock on the deployment row would do the same, at the price of a multixact for every verdict.
const listsLock = 0x4c57_0001

// ThreatList is the stored copy of a list.
type ThreatList struct {
	Name       string
	Generation int64
	Category   evidence.Category
	Entries    int
	Keys       []byte
}

// ListGeneration returns a number that moves whenever a threat list does.
func (q *Queries) ListGeneration(ctx context.Context) (generation int64, err error) {
	err = q.conn.QueryRow(ctx, `SELECT list_generation FROM deployment`).Scan(&generation)
	return generation, wrap("read the list generation", err)
}

// HoldListGeneration returns the list generation, and keeps it from moving until the transaction ends.
func (tx *Tx) HoldListGeneration(ctx context.Context) (int64, error) {
	if _, err := tx.conn.Exec(ctx, `SELECT pg_advisory_xact_lock_shared($1)`, listsLock); err != nil {
		return 0, wrap("hold the list generation", err)
	}
	return tx.ListGeneration(ctx)
}

// ListsSince returns those of the named lists that were published after the given generation.
func (q *Queries) ListsSince(ctx context.Context, names []string, generation int64) ([]ThreatList, error) {
	rows, err := q.conn.Query(ctx, `
		SELECT name, generation, category, entries, keys FROM threat_lists WHERE name = ANY($1) AND generation > $2`,
		names, generation)
	if err != nil {
		return nil, wrap("read threat lists", err)
	}
	lists, err := pgx.CollectRows(rows, pgx.RowToStructByPos[ThreatList])
	return lists, wrap("read threat lists", err)
}

// PublishList replaces a list and moves the generation, once every verdict that is being stored has been.
func (tx *Tx) PublishList(ctx context.Context, list ThreatList) error {
	var batch pgx.Batch
	// The keys go first, so that verdicts do not wait while they are written.
	batch.Queue(`
		INSERT INTO threat_lists (name, generation, category, entries, keys) VALUES ($1, 0, $2, $3, coalesce($4::bytea, ''))
		ON CONFLICT (name) DO UPDATE
		SET category = excluded.category, entries = excluded.entries, keys = excluded.keys, published_at = now()`,
		list.Name, list.Category, list.Entries, list.Keys)
	batch.Queue(`SELECT pg_advisory_xact_lock($1)`, listsLock)
	batch.Queue(`
		WITH moved AS (UPDATE deployment SET list_generation = list_generation + 1 RETURNING list_generation)
		UPDATE threat_lists SET generation = list_generation FROM moved WHERE name = $1`, list.Name)
	return wrap("publish a threat list", tx.conn.SendBatch(ctx, &batch).Close())
}
