package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestBehindTheShippedNginxConf(t *testing.T) {
	t.Parallel()
	deployment := harness.Shared(t, "BASE_URL="+harness.ProxyOrigin, "TRUSTED_PROXIES=127.0.0.1/32")
	email, key := deployment.NamedAccount("member")
	proxy := deployment.Serve().BehindNginx("../deploy/nginx.conf")
	owner, visitor := proxy.Client(key, "127.0.0.2"), proxy.Client("", "127.0.0.3")

	// This Location is larger than nginx's default buffer for headers.
	long := "https://example.com/" + strings.Repeat("a", 8000)
	link := owner.CreateActive(long)
	require.Equal(t, "https://sho.example/"+link.Code, link.ShortURL)
	answer := visitor.Visit(link.Code)
	require.Equal(t, http.StatusFound, answer.Status)
	require.Equal(t, long, answer.Header.Get("Location"))
	require.Equal(t, "max-age=31536000", answer.Header.Get("Strict-Transport-Security"))

	answer = visitor.At("http://sho.example").Visit(link.Code + "?from=print")
	require.Equal(t, http.StatusPermanentRedirect, answer.Status)
	require.Equal(t, link.ShortURL+"?from=print", answer.Header.Get("Location"))

	// The first is the proxy's own address, which Linkward trusts: only nginx can discard that claim.
	for _, from := range []string{"127.0.0.1", "127.0.0.4"} {
		liar := proxy.Client(key, from).With("X-Forwarded-For", "203.0.113.9")
		liar.Create(harness.Draft{LongURL: "https://example.com/" + from})
	}
	require.Equal(t, []string{"127.0.0.2/32", "127.0.0.1/32", "127.0.0.4/32"}, creatingAddresses(t, deployment))

	// Twice nginx's default limit.
	file := []byte("code,long_url\n")
	for row := range 270 {
		file = fmt.Appendf(file, "moved%d,%s%[1]d\n", row, long)
	}
	upload := owner.With("Content-Type", "text/csv").Do(http.MethodPost, "/api/v1/imports?dry_run=true", file)
	require.Equal(t, 270, harness.Expect[struct{ Imported int }](t, http.StatusOK, upload).Imported)

	reset := passwordLink.FindString(deployment.Run("account", "reset", "--email", email).Stdout)
	form := visitor.With("Content-Type", "application/x-www-form-urlencoded").With("Origin", harness.ProxyOrigin)
	answer = form.Do(http.MethodPost, reset, []byte("password=seven+quiet+harbours"))
	require.Equal(t, http.StatusSeeOther, answer.Status, answer.Body)
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	require.True(t, cookie.Secure)
	require.Regexp(t, "^__Secure-", cookie.Name)
}

func creatingAddresses(t *testing.T, deployment *harness.Deployment) []string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), deployment.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	var addresses []string
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT array_agg(network::text ORDER BY at) FROM link_origins`).Scan(&addresses))
	return addresses
}
