package shortener

import (
	"context"
	"time"

	"linkward/internal/clientaddr"
	"linkward/internal/link"
	"linkward/internal/postgres"
)

// OriginRetention is how long the address that created a link is kept.
const OriginRetention = 90 * 24 * time.Hour

// recordOrigin lets a moderator find the links that one abuser made under several accounts.
// It passes over drafts that were not stored.
func recordOrigin(ctx context.Context, tx *postgres.Tx, by Caller, links ...*link.Link) error {
	if !by.Addr.IsValid() {
		return nil
	}
	var ids []int64
	for _, l := range links {
		if l.ID != 0 {
			ids = append(ids, l.ID)
		}
	}
	return tx.RecordOrigin(ctx, clientaddr.Network(by.Addr), ids...)
}
