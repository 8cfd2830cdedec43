package postgres

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"linkward/internal/link"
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

// Hurry says which visits have a link scanned ahead of its schedule.
type Hurry struct {
	// A surge is a click rate of at least SurgeRate, and TimesUsual times the usual. With zero, none is.
	SurgeRate, TimesUsual float64
	// IdleAfter is the time without visits after which one is enough. With zero, none is.
	IdleAfter time.Duration
	// Gap is the least time since the link's last scan.
	Gap time.Duration
}

// addClicks leaves scans alone for all but the few links that it marks, each at most once in a gap.
// A click adds 6 to a rate that fades in a sixth of an hour, and 1/24 to one that fades in a day.
const addClicks = `
	WITH counted AS (
		INSERT INTO click_counts AS c (link_id, clicks, rate, usual_rate, hurried_at)
		SELECT id, n, n * 6, n::float8 / 24, CASE WHEN n * 6 >= $3::float8 THEN now() ELSE '-infinity' END
		FROM (SELECT unnest($1::bigint[]) id, unnest($2::bigint[]) n) fresh
		ON CONFLICT (link_id) DO UPDATE
		SET clicks = c.clicks + excluded.clicks,
		    rate = click_rate(c) + excluded.rate,
		    usual_rate = usual_click_rate(c) + excluded.usual_rate,
		    last_clicked_at = greatest(c.last_clicked_at, now()),
		    hurried_at = CASE
		        WHEN c.last_clicked_at <= now() - $5::interval THEN now()
		        WHEN c.rate + excluded.rate < $3 OR c.hurried_at > now() - $6::interval THEN c.hurried_at
		        WHEN click_rate(c) + excluded.rate >= greatest($3, $4 * usual_click_rate(c)) THEN now()
		        ELSE c.hurried_at END
		RETURNING link_id, hurried_at = now() AS marked, xmax = 0 AS is_first)
	SELECT link_id FROM counted
	WHERE marked OR is_first AND (SELECT created_at FROM links WHERE id = link_id) <= now() - $5::interval`

// hurryScans puts a scan at the front of its lane by making it a century overdue, or has it wait out
// the gap. It passes over one that is running, or that is locked because it is starting or ending.
const hurryScans = `
	UPDATE scans
	SET due_at = least(due_at, CASE WHEN scanned_at + $2 > now() THEN scanned_at + $2 ELSE now() - interval '100 years' END)
	WHERE link_id = ANY(ARRAY(
		SELECT link_id FROM scans WHERE link_id = ANY($1) AND lane = $3 AND leased_until IS NULL FOR UPDATE SKIP LOCKED))`

// AddClicks adds to the totals and rates of links, given by id, and hurries the scans that this calls for.
func (tx *Tx) AddClicks(ctx context.Context, clicksByLink map[int64]int64, hurry Hurry) error {
	// Locking rows in the order of ids keeps two workers from deadlocking.
	ids := slices.Sorted(maps.Keys(clicksByLink))
	clicks := make([]int64, len(ids))
	for i, id := range ids {
		clicks[i] = clicksByLink[id]
	}
	idleAfter := pgtype.Interval{Microseconds: hurry.IdleAfter.Microseconds(), Valid: hurry.IdleAfter > 0}
	rows, err := tx.conn.Query(ctx, addClicks, ids, clicks, cmp.Or(hurry.SurgeRate, math.Inf(1)), hurry.TimesUsual, idleAfter, hurry.Gap)
	if err != nil {
		return wrap("add clicks", err)
	}
	stirring, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil || len(stirring) == 0 {
		return wrap("add clicks", err)
	}
	_, err = tx.conn.Exec(ctx, hurryScans, stirring, hurry.Gap, link.LaneRescan)
	return wrap("hurry scans", err)
}

// PruneClickBatches forgets the batches that were counted before a time.
func (q *Queries) PruneClickBatches(ctx context.Context, before time.Time) error {
	_, err := q.conn.Exec(ctx, `DELETE FROM click_batches WHERE counted_at < $1`, before)
	return wrap("prune click batches", err)
}
