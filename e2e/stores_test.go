package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"linkward/e2e/harness"
	"linkward/internal/testenv/clickhousetest"
)

func TestClickHouseAndTheCounterAreChosenBySettings(t *testing.T) {
	t.Parallel()
	clickHouse := clickhousetest.Start(t)
	d := harness.Shared(t, "CLICKHOUSE_URL="+clickHouse.DatabaseURL(t), "CODE_GENERATOR=counter", "CODE_LENGTH=4")
	owner := d.Serve().Client(d.Account("admin"))
	code := owner.CreateActive("https://example.com/spring").Code
	assert.Len(t, code, 4)
	d.Exec(`DO $$ BEGIN ASSERT (SELECT next FROM code_counters) > 0; END $$`)

	type report struct{ Totals struct{ Clicks int } }
	visitor := owner.With("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0")
	assert.Equal(t, http.StatusFound, visitor.Visit(code).Status)
	harness.Await(t, "the click", func() bool {
		return harness.Expect[report](t, http.StatusOK, owner.Do(http.MethodGet, "/api/v1/stats", nil)).Totals.Clicks == 1
	})

	clickHouse.Kill()
	refusal := harness.Expect[harness.Problem](t, http.StatusServiceUnavailable, owner.Do(http.MethodGet, "/api/v1/stats", nil))
	assert.Equal(t, "statistics_unavailable", refusal.Code)
	assert.Equal(t, http.StatusFound, visitor.Visit(owner.CreateActive("https://example.com/summer").Code).Status)
}
