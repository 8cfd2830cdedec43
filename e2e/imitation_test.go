package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"linkward/e2e/harness"
)

func TestAFreshInstallWarnsOfALookAlike(t *testing.T) {
	t.Parallel()
	deployment := harness.Shared(t, "PROBE=false", "INTERNAL_DESTINATIONS=paypal-login.corp.example")
	key := deployment.Account("admin")
	admin := deployment.Serve().Client(key)
	for url, want := range map[string]string{
		"https://www.paypa1.example/signin":        "warned",
		"https://www.paypal.com/signin":            "active",
		"https://paypal-login.corp.example/signin": "active",
	} {
		link := admin.AwaitVerdict(admin.Create(harness.Draft{LongURL: url}).Code)
		assert.Equal(t, want, link.Status, url)
		assert.Equal(t, want == "active", admin.Visit(link.Code).Status == http.StatusFound, url)
	}
	queue := admin.Do(http.MethodGet, "/api/v1/moderation/queue", nil).Body
	assert.Contains(t, queue, "paypa1")
	assert.NotContains(t, queue, "paypal")
}
