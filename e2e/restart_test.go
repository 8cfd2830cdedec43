package e2e_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

func TestARollingRestartFailsNoRequestAndLosesNoClick(t *testing.T) {
	t.Parallel()
	deployment := harness.Shared(t, "DRAIN_TIME=4s")
	old := deployment.Serve()
	key := deployment.Account("admin")
	link := old.Client(key).CreateActive("https://shop.example/")
	successor := deployment.Serve("DRAIN_TIME=0s")

	var visits, created atomic.Int64
	var load sync.WaitGroup
	// Like a load balancer, each client keeps to the old process until its health check fails.
	for range 4 {
		client, next := old.Client(key), successor.Client(key)
		load.Go(func() {
			for sinceMove := 0; sinceMove < 3; time.Sleep(20 * time.Millisecond) {
				ready, err := client.Try(http.MethodGet, "/readyz", nil)
				if !assert.NoError(t, err) {
					return
				}
				visit, err := client.Try(http.MethodGet, "/"+link.Code, nil)
				assert.Equal(t, http.StatusFound, visit.Status, err)
				visits.Add(1)
				creation, err := client.Try(http.MethodPost, harness.LinksPath, []byte(`{"long_url":"https://news.example/"}`))
				assert.Equal(t, http.StatusCreated, creation.Status, err)
				created.Add(1)
				if client == next {
					sinceMove++
				} else if ready.Status != http.StatusOK {
					client = next
				}
			}
		})
	}
	harness.Await(t, "load", func() bool { return created.Load() >= 12 })
	old.Stop()
	load.Wait()

	api := successor.Client(key)
	harness.Await(t, "every click", func() bool { return api.Get(link.Code).ClickCount >= visits.Load() })
	require.Equal(t, visits.Load(), api.Get(link.Code).ClickCount)
}
