package faults

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

// minimum is what any run must hold for its passing to mean something.
var minimum = Tally{
	Creations: 30, Edits: 10, Takedowns: 5, Deletions: 3,
	Redirects: 100, ListedVisits: 20, RevokedVisits: 50, Clicks: 20, Faults: 17,
}

// Options describe a run.
type Options struct {
	// Seed decides the faults, their order and the users' choices, but not how those interleave.
	Seed uint64
	// Duration is how long faults go on. Each kind happens at least once, however short it is.
	Duration time.Duration
	// Binary stands in for the harness's own.
	Binary string
}

// Run starts a cluster, breaks it under load, lets it heal, and checks what was seen.
func Run(t *testing.T, options Options) (History, []Violation) {
	c := newCluster(t, options.Binary)
	record := &recorder{began: time.Now()}
	users := &workload{cluster: c, record: record}
	// Until the feed has been read, a listed destination would rightly pass.
	canary := users.write(c.api.client.Load(), Write{Action: Create, Listed: true})
	require.Equal(t, Acknowledged, canary.Outcome)
	c.api.client.Load().AwaitStatus(canary.Code, "disabled")

	// The load ends by itself even if the nemesis hangs.
	ctx, cancel := context.WithTimeout(t.Context(), options.Duration+4*harness.Patience)
	defer cancel()
	stopWatching := watchRoutes(ctx, c.redirectors, record)
	defer stopWatching()
	stopUsers := users.start(ctx, options.Seed)
	defer stopUsers()

	(&nemesis{cluster: c, record: record, random: rand.New(rand.NewPCG(options.Seed, 0))}).run(options.Duration)
	// A slow machine gets longer to do enough.
	allowTimeFor(func() bool {
		soFar := Count(record.snapshot())
		soFar.Clicks = minimum.Clicks // they are read at the end
		return len(soFar.lacks(minimum)) == 0
	})
	stopUsers()

	final := settle(t, users)
	stopWatching()
	history := record.snapshot()
	history.Final = final
	return history, Check(history, minimum)
}

// allowTimeFor waits, but leaves it to the checker to say what never happened.
func allowTimeFor(done func() bool) {
	for deadline := time.Now().Add(harness.Patience); !done() && time.Now().Before(deadline); {
		time.Sleep(250 * time.Millisecond)
	}
}

// settle waits for the healed cluster to catch up, visits every link once more, and returns them all.
func settle(t *testing.T, users *workload) (final map[string]Stored) {
	api := users.cluster.api.client.Load()
	for _, redirector := range users.cluster.redirectors {
		// Batches leave a redirector in order, so its earlier clicks have arrived when a new link's have.
		var marker Write
		harness.Await(t, "a creation after healing", func() bool {
			marker = users.write(api, Write{Action: Create})
			return marker.Outcome == Acknowledged
		})
		harness.Await(t, "clicks from "+redirector.name+" to be counted after healing", func() bool {
			for range minimum.Clicks / 4 {
				users.visit(redirector, marker.Code)
			}
			time.Sleep(250 * time.Millisecond)
			return listAll(t, api)[marker.Code].Clicks >= int64(minimum.Clicks/2)
		})
	}
	// A scan whose worker died waits for its lease to run out.
	allowTimeFor(func() bool {
		final = listAll(t, api)
		return !slices.ContainsFunc(slices.Collect(maps.Values(final)), func(s Stored) bool { return s.Status == "pending" })
	})
	for code := range linksOf(users.record.snapshot()) {
		if final[code].Status != "pending" {
			for _, redirector := range users.cluster.redirectors {
				users.visit(redirector, code)
			}
		}
	}
	return final
}

// listAll tries each page until it comes, since a pool may still hold connections that a fault broke.
func listAll(t *testing.T, api *harness.Client) map[string]Stored {
	all := map[string]Stored{}
	for query := (url.Values{"limit": {"1000"}}); ; {
		var page harness.Page[harness.Link]
		harness.Await(t, "a page of links", func() bool {
			answer, err := api.Try(http.MethodGet, harness.LinksPath+"?"+query.Encode(), nil)
			return err == nil && answer.Status == http.StatusOK && json.Unmarshal([]byte(answer.Body), &page) == nil
		})
		for _, link := range page.Items {
			all[link.Code] = Stored{Destination: link.LongURL, Status: link.Status, Clicks: link.ClickCount}
		}
		if page.NextCursor == "" {
			return all
		}
		query.Set("cursor", page.NextCursor)
	}
}
