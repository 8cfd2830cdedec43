package e2e_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

const (
	promisedDelay = time.Second
	// Visits go on for this long after the promised moment, to catch a stale copy that comes back.
	aftermath = 500 * time.Millisecond
)

// revocation is a way to end a link's redirects, and what a visitor may get once it holds.
type revocation struct {
	name     string
	revoke   func(admin *harness.Client, code string)
	statuses []int
}

func revocations() []revocation {
	return []revocation{
		{"disable", func(admin *harness.Client, code string) { admin.Disable(code) }, []int{http.StatusForbidden}},
		{"delete", (*harness.Client).Delete, []int{http.StatusGone}},
		{"edit", func(admin *harness.Client, code string) {
			admin.Edit(code, harness.Draft{LongURL: "https://phish.example/" + code})
		}, []int{http.StatusAccepted, http.StatusForbidden}},
	}
}

// Not parallel: the promise is about time, so the other tests of this package must not compete with it.
func TestRevocationReachesAnotherProcessWithinASecond(t *testing.T) {
	for name, fault := range map[string]func(*testing.T, *harness.Deployment){
		"Redis running": func(*testing.T, *harness.Deployment) {},
		"Redis frozen": func(t *testing.T, d *harness.Deployment) {
			d.Redis.Freeze()
			t.Cleanup(d.Redis.Thaw)
		},
		"Redis stopped":                 func(_ *testing.T, d *harness.Deployment) { d.Redis.Stop() },
		"a write transaction left open": holdWriteTransaction,
	} {
		t.Run(name, func(t *testing.T) {
			deployment := harness.Shared(t, feedOf(t, "phish.example"))
			key := deployment.Account("admin")
			near, far := deployment.Serve(), deployment.Serve("ROLES=redirect")
			admin := near.Client(key)

			var visitors []*visitor
			for _, way := range revocations() {
				link := admin.CreateActive("https://example.com/" + way.name)
				requireRedirect(t, near, link)
				requireRedirect(t, far, link)
				visitors = append(visitors, &visitor{client: far.Client(""), code: link.Code, revocation: way})
			}

			fault(t, deployment)
			var visiting sync.WaitGroup
			t.Cleanup(visiting.Wait)
			for _, v := range visitors {
				visiting.Go(func() { v.visitWithoutPause(t) })
			}
			for _, v := range visitors {
				harness.Await(t, "redirects in spite of the fault", func() bool { return v.redirects.Load() >= 10 })
				v.revoke(admin, v.code)
				v.deadline.Store(new(time.Now().Add(promisedDelay)))
				assert.Contains(t, v.statuses, near.Client("").Visit(v.code).Status, "the process that took the %s obeys at once", v.name)
			}
			visiting.Wait()
		})
	}
}

type visitor struct {
	revocation
	client    *harness.Client
	code      string
	redirects atomic.Int64
	deadline  atomic.Pointer[time.Time]
}

// visitWithoutPause judges each visit by when it began, and returns only after one that began past the aftermath.
func (v *visitor) visitWithoutPause(t *testing.T) {
	for {
		began := time.Now()
		answer, err := v.client.Try(http.MethodGet, "/"+v.code, nil)
		if t.Context().Err() != nil || !assert.NoError(t, err) {
			return
		}
		if answer.Status == http.StatusFound {
			v.redirects.Add(1)
		}
		deadline := v.deadline.Load()
		if deadline == nil || began.Before(*deadline) {
			continue
		}
		late := began.Sub(*deadline)
		if !assert.Contains(t, v.statuses, answer.Status, "%s after the %s", promisedDelay+late, v.name) || late > aftermath {
			return
		}
	}
}

// holdWriteTransaction pins the xmin of every later snapshot.
func holdWriteTransaction(t *testing.T, deployment *harness.Deployment) {
	conn, err := pgx.Connect(t.Context(), deployment.DatabaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(t.Context()) })
	_, err = conn.Exec(t.Context(), "BEGIN; CREATE TABLE unrelated AS SELECT 1 AS one")
	require.NoError(t, err)
}

func TestSeparateRolesTakeALinkDownAndBringItBack(t *testing.T) {
	t.Parallel()
	deployment := harness.Shared(t, "BASE_URL=https://short.example")
	api, redirector := deployment.Serve("ROLES=api"), deployment.Serve("ROLES=redirect")
	member, moderator := api.Client(deployment.Account("member")), api.Client(deployment.Account("moderator"))
	visitor := redirector.Client("")
	link := member.Create(harness.Draft{LongURL: "https://example.com/page"})
	require.Equal(t, "https://short.example/"+link.Code, link.ShortURL)
	awaitStatus := func(status int) {
		harness.Await(t, http.StatusText(status), func() bool { return visitor.Visit(link.Code).Status == status })
	}

	unvetted := visitor.Visit(link.Code)
	require.Equal(t, http.StatusAccepted, unvetted.Status, "without a worker there is no verdict")
	require.NotContains(t, unvetted.Body, link.LongURL)

	deployment.Serve("ROLES=worker")
	requireRedirect(t, redirector, link)
	require.Equal(t, "disabled", moderator.Disable(link.Code).Status)
	awaitStatus(http.StatusForbidden)
	require.Equal(t, "active", moderator.Restore(link.Code).Status)
	awaitStatus(http.StatusFound)
}
