package appeal_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"linkward/internal/appeal"
	"linkward/internal/audit"
	"linkward/internal/identity"
	"linkward/internal/link"
	"linkward/internal/moderation"
	"linkward/internal/postgres"
	"linkward/internal/problem"
	"linkward/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const plea = "This is my bakery."

var (
	promo   = moderation.Target{Code: "promo"}
	because = moderation.Decision{Reason: "Seen in a browser."}
)

// fixture holds one disabled link, promo.
type fixture struct {
	*appeal.Service
	t                *testing.T
	db               *postgres.DB
	sql              *pgx.Conn
	owner, moderator identity.Account
	linkID           int64
}

func setup(t *testing.T) *fixture {
	t.Helper()
	url := testenv.DatabaseURL(t)
	db, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	sql, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = sql.Close(t.Context()) })

	f := &fixture{Service: appeal.NewService(db), t: t, db: db, sql: sql}
	l := &link.Link{Domain: link.Domain{ID: link.DefaultDomainID}, Code: promo.Code}
	require.NoError(t, db.InTx(t.Context(), func(tx *postgres.Tx) (err error) {
		f.owner, err = tx.InsertAccount(t.Context(), identity.Account{Email: "owner@example.com", Role: identity.Member, Trust: identity.New})
		require.NoError(t, err)
		f.moderator, err = tx.InsertAccount(t.Context(), identity.Account{Email: "mod@example.com", Role: identity.Moderator, Trust: identity.New})
		require.NoError(t, err)
		l.OwnerID = f.owner.ID
		l.Begin(audit.Now(audit.ActorOf(f.owner), ""), "https://shop.example/offer", link.LaneNew)
		_, err = tx.InsertLinks(t.Context(), []*link.Link{l})
		return err
	}))
	f.linkID = l.ID
	f.disable()
	return f
}

func (f *fixture) disable() {
	f.t.Helper()
	_, err := moderation.NewService(f.db).Disable(f.t.Context(), f.moderator, promo, because, "phishing")
	require.NoError(f.t, err)
}

func (f *fixture) file() int64 {
	f.t.Helper()
	filed, err := f.File(f.t.Context(), f.owner, promo, plea)
	require.NoError(f.t, err)
	return filed.ID
}

func (f *fixture) retarget(url string) {
	f.t.Helper()
	_, err := f.db.ChangeLinks(f.t.Context(), []int64{f.linkID}, func(l *link.Link) error {
		l.Apply(audit.Now(audit.ActorOf(f.owner), ""), link.Edit{URL: &url})
		return nil
	})
	require.NoError(f.t, err)
}

func (f *fixture) status() link.Status {
	f.t.Helper()
	l, err := f.db.LinkByCode(f.t.Context(), "", promo.Code)
	require.NoError(f.t, err)
	return l.StatusAt(time.Now())
}

func (f *fixture) column(query string) []string {
	f.t.Helper()
	rows, err := f.sql.Query(f.t.Context(), query)
	require.NoError(f.t, err)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(f.t, err)
	return values
}

func (f *fixture) cases() []string {
	f.t.Helper()
	return f.column(`SELECT coalesce(outcome, 'open') FROM cases ORDER BY id`)
}

func requireProblem(t *testing.T, err error, code string) {
	t.Helper()
	var refusal *problem.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, code, refusal.Code)
}
