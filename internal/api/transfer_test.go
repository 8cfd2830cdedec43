package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/identity"
)

func TestUploadAndExport(t *testing.T) {
	u := newFixture(t).user(identity.Member, identity.Trusted)
	const file = "code,url,created_at\nx,https://example.com/,2020-01-02 12:00\nbad,javascript:alert(1),\n"
	for _, query := range []string{"dry_run=true", "timezone=Europe/Berlin"} {
		view := decode[importView](t, u.call(http.MethodPost, "/api/v1/imports?"+query, file), http.StatusOK)
		assert.Equal(t, 1, view.Imported)
		require.Len(t, view.Rejects, 1)
		assert.Equal(t, 3, view.Rejects[0].Line)
	}
	assert.Contains(t, u.call(http.MethodGet, "/api/v1/export", "").body, "2020-01-02T11:00:00Z")
	assert.Equal(t, "unreadable_file", refusal(t, u.call(http.MethodPost, "/api/v1/imports", ""), http.StatusUnprocessableEntity).Code)
}

func TestAnUploadInAFormIsRefused(t *testing.T) {
	u := newFixture(t).user(identity.Member, identity.Trusted)
	const form = "--edge\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\ncode,url\nx,https://example.com/\n\r\n--edge--\r\n"
	answer := u.call(http.MethodPost, "/api/v1/imports", form, "Content-Type: multipart/form-data; boundary=edge")
	assert.Equal(t, "form_not_accepted", refusal(t, answer, http.StatusUnsupportedMediaType).Code)
	assert.NotContains(t, u.call(http.MethodGet, "/api/v1/export", "").body, "https://example.com/")
}
