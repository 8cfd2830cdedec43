package shortener

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/destination"
	"linkward/internal/link"
	"linkward/internal/policy"
	"linkward/internal/postgres"
	"linkward/internal/testenv"
)

func TestAGroupSharesATransactionAndABadDraftFailsAlone(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), testenv.DatabaseURL(t)
	db, err := postgres.Open(ctx, url)
	require.NoError(t, err)
	defer db.Close()
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer func() { assert.NoError(t, conn.Close(ctx)) }()
	policies, err := policy.NewSource("")
	require.NoError(t, err)
	destinations, err := destination.NewRules("https://go.example", destination.Internal{})
	require.NoError(t, err)
	codes, err := link.NewCodeGenerator("base62", 7)
	require.NoError(t, err)
	s := NewService(Options{DB: db, Policies: policies, Destinations: destinations, Codes: codes})

	drafts := make([]*link.Link, 6)
	for i := range drafts {
		by := Caller{Addr: netip.AddrFrom4([4]byte{192, 0, 2, byte(i)})}
		drafts[i], err = s.draftFor(ctx, db.Queries, by, Request{URL: fmt.Sprint("https://example.com/", i)})
		require.NoError(t, err)
	}
	drafts[4].Title = "refused"
	_, err = conn.Exec(ctx, `ALTER TABLE links ADD CONSTRAINT picky CHECK (title <> 'refused')`)
	require.NoError(t, err)

	var transactions []string
	for i, result := range append(s.storeGroup(ctx, drafts[:3]), s.storeGroup(ctx, drafts[3:])...) {
		if i == 4 {
			require.ErrorContains(t, result.err, "picky")
			continue
		}
		require.NoError(t, result.err)
		var transaction, destination, network string
		require.NoError(t, conn.QueryRow(ctx, `
			SELECT l.xmin::text, url, host(network) FROM links l JOIN revisions r ON r.link_id = l.id JOIN link_origins o ON o.link_id = l.id
			JOIN scans s ON s.link_id = l.id JOIN audit_events e ON e.link_id = l.id WHERE code = $1`,
			result.link.Code).Scan(&transaction, &destination, &network))
		assert.Equal(t, fmt.Sprint("https://example.com/", i), destination)
		assert.Equal(t, fmt.Sprint("192.0.2.", i), network)
		transactions = append(transactions, transaction)
	}
	assert.Equal(t, transactions[0], transactions[2])
	var links int
	require.NoError(t, conn.QueryRow(ctx, `SELECT count(*) FROM links`).Scan(&links))
	assert.Equal(t, 5, links)
}
