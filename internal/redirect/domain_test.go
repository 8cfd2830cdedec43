package redirect_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/link"
	"linkward/internal/postgres"
)

func TestTheHostPicksTheDomain(t *testing.T) {
	w := newWorld(t)
	on := func(host string) change {
		var domain link.Domain
		require.NoError(t, w.db.InTx(t.Context(), func(tx *postgres.Tx) (err error) {
			domain, err = tx.EnsureDomain(t.Context(), act(""), host)
			return err
		}))
		return func(l *link.Link) { l.Domain = domain }
	}
	w.add("sale", harmless+"/default", approve)
	w.add("sale", harmless+"/a", on("a.example"), approve)
	w.add(link.RootCode, harmless+"/root", on("a.example"), approve)
	w.add(link.NotFoundCode, harmless+"/lost", on("a.example"), approve)
	w.add(link.RootCode, harmless, on("b.example"), approve, remove)
	w.add(link.NotFoundCode, harmless, on("b.example"), approve, disable)
	p := w.start()
	visit := func(url string) *httptest.ResponseRecorder {
		got := httptest.NewRecorder()
		p.handler.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+url, nil))
		return got
	}
	for url, want := range map[string]string{
		"unknown.example/sale": "/default", "A.Example.:8080/sale": "/a", "a.example/": "/root",
		"a.example/nothing": "/lost", "a.example/no/thing": "/lost", "a.example/@root": "/lost",
	} {
		assert.Equal(t, harmless+want, visit(url).Header().Get("Location"), url)
	}
	assert.Equal(t, http.StatusNotFound, visit("b.example/sale").Code)
	assert.Equal(t, http.StatusNotFound, visit("b.example/").Code)
	assert.Equal(t, http.StatusOK, visit("a.example/robots.txt").Code)
}
