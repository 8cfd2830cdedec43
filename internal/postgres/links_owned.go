package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"linkward/internal/link"
)

// LinkPosition is a place in the order of creation. The zero value lies after every link.
type LinkPosition struct {
	CreatedAt time.Time
	ID        int64
}

// LinksOfOwner returns an account's links that come before the position, newest first, without the deleted ones.
func (q *Queries) LinksOfOwner(ctx context.Context, ownerID int64, before LinkPosition, limit int) ([]*link.Link, error) {
	createdAt := pgtype.Timestamptz{Time: before.CreatedAt, Valid: true}
	if before.ID == 0 {
		createdAt.InfinityModifier = pgtype.Infinity
	}
	return collectLinks(q.conn.Query(ctx, selectLinks+`
		WHERE l.owner_id = $1 AND (l.created_at, l.id) < ($2, $3) AND l.deleted_at IS NULL
		ORDER BY l.created_at DESC, l.id DESC LIMIT $4`, ownerID, createdAt, before.ID, limit))
}

// LockTwin returns the oldest live link that could stand in for a draft: it has the draft's owner,
// domain, destination and controls, its alias if it has one, and its expiry or one at most slack earlier.
// Transactions that look for the same twin take turns, so the second finds what the first made.
func (tx *Tx) LockTwin(ctx context.Context, draft *link.Link, slack time.Duration) (twin *link.Link, found bool, err error) {
	if draft.Controls.IsGuarded() {
		return nil, false, nil // its visits would come out of another's allowance
	}
	hash := URLHash(draft.Revision.URL)
	if err := tx.takeTurn(ctx, fmt.Sprintf("destination %d %d", draft.OwnerID, hash)); err != nil {
		return nil, false, err
	}
	links, err := collectLinks(tx.conn.Query(ctx, selectLinks+`
		WHERE (l.id, l.revision) IN (SELECT link_id, number FROM revisions WHERE url_hash = $1 AND url = $2)
		  AND l.owner_id = $3 AND l.domain_id = $4 AND l.deleted_at IS NULL AND l.controls = $9
		  AND (NOT $5 OR l.is_alias AND lower(l.code) = $6)
		  AND (l.expires_at IS NULL AND $7::timestamptz IS NULL
		       OR l.expires_at > now() AND l.expires_at BETWEEN $7 - $8::interval AND $7)
		ORDER BY l.id LIMIT 1`,
		hash, draft.Revision.URL, draft.OwnerID, draft.Domain.ID, draft.IsAlias, draft.Key().Code,
		zeronull.Timestamptz(draft.ExpiresAt), slack, draft.Controls))
	if err != nil || len(links) == 0 {
		return nil, false, err
	}
	return links[0], true, nil
}

// LockCode reports whether a code has ever been issued, in any letter case. Transactions that ask for the same code take turns.
func (tx *Tx) LockCode(ctx context.Context, key link.Key) (taken bool, err error) {
	if err := tx.takeTurn(ctx, fmt.Sprintf("code %d %s", key.DomainID, key.Code)); err != nil {
		return false, err
	}
	err = tx.conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM links WHERE domain_id = $1 AND lower(code) = $2)`,
		key.DomainID, key.Code).Scan(&taken)
	return taken, wrap("look for a code", err)
}
