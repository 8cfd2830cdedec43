package feed_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/safety/feed"
	"linkward/internal/urlkey"
)

func serve(t *testing.T, status int, body string) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestPlainList(t *testing.T) {
	t.Parallel()
	body := "\ufeffMy threat list\r\n\r\n# comment\r\nBad.Example # why\r\nhttps://host.example/a#b\r\n"
	keys, err := feed.New(serve(t, http.StatusOK, body).URL).Read(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 2, keys.Len())
	for _, url := range []string{"https://www.bad.example/", "https://host.example/a"} {
		_, listed := keys.Match(urlkey.Candidates(url))
		assert.True(t, listed, url)
	}
}

func TestFailuresNameTheCauseAndNotTheKey(t *testing.T) {
	t.Parallel()
	closed := serve(t, http.StatusOK, "")
	closed.Close()
	for cause, server := range map[string]*httptest.Server{
		"answered 403": serve(t, http.StatusForbidden, "bad.example"),
		"line 1":       serve(t, http.StatusOK, "<html>Sign in</html>"),
		"single word":  serve(t, http.StatusOK, "Unauthorized\ncom\n"),
		"refused":      closed,
	} {
		source := feed.New(server.URL + "/SECRET/list.txt")
		_, err := source.Read(t.Context())
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, source.Name+err.Error(), "SECRET")
	}
}
