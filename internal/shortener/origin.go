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
func recordOrigin(ctx context.Context, tx *postgres.Tx, by Caller, l *link.Link) error {
	if !by.Addr.IsValid() {
		return nil
	}
	return tx.RecordOrigin(ctx, clientaddr.Network(by.Addr), l.ID)
}
