package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
	"linkward/internal/testenv/mailbox"
)

const moderation = "/api/v1/moderation/"

type (
	identified struct{ ID int64 }
	queued     struct {
		ID   int64
		Code string
	}
	dossier struct {
		LandingDomain string `json:"landing_domain"`
		Related       struct {
			SameOwner struct{ Count int } `json:"same_owner"`
		}
	}
	takedown struct {
		ID      int64
		Matched int
	}
	auditLine struct {
		Action, Code, Reason string
		ActorKind            string `json:"actor_kind"`
	}
)

func post[Answer any](t *testing.T, c *harness.Client, status int, path, body string) Answer {
	t.Helper()
	return harness.Expect[Answer](t, status, c.Do(http.MethodPost, path, []byte(body)))
}

func get[Answer any](t *testing.T, c *harness.Client, path string) Answer {
	t.Helper()
	return harness.Expect[Answer](t, http.StatusOK, c.Do(http.MethodGet, path, nil))
}

func TestAModeratorsAfternoon(t *testing.T) {
	t.Parallel()
	inbox := mailbox.New(t)
	d := harness.Shared(t, "BASE_URL=https://sho.example", "SMTP_URL="+inbox.URL, "MAIL_FROM=abuse@sho.example")
	abuserKey, honestKey, moderatorKey := d.Account("member"), d.Account("member"), d.Account("moderator")
	main, edge := d.Serve(), d.Serve("ROLES=redirect")
	abuser, honest, moderator, visitor := main.Client(abuserKey), main.Client(honestKey), main.Client(moderatorKey), main.Client("")
	everyRedirectorAnswers := func(status int, codes ...string) {
		t.Helper()
		for _, code := range codes {
			require.Equal(t, status, visitor.Visit(code).Status, code)
			harness.Await(t, "the other redirector", func() bool { return edge.Client("").Visit(code).Status == status })
		}
	}
	mailed := func(to, text string) {
		t.Helper()
		harness.Await(t, "mail to "+to+" about "+text, func() bool {
			return slices.ContainsFunc(inbox.Messages(), func(m mailbox.Message) bool {
				require.NotContains(t, m.Body, "bad.example", "mail holds no live dangerous URL")
				return strings.Contains(fmt.Sprint(m.To), to) && strings.Contains(m.Body, text)
			})
		})
	}

	var campaign []string
	for i := range 12 {
		campaign = append(campaign, abuser.CreateActive(fmt.Sprintf("https://login%d.bad.example/bank", i)).Code)
	}
	caught, spared := honest.CreateActive("https://bakery.bad.example/").Code, honest.CreateActive("https://notbad.example/").Code
	everyRedirectorAnswers(http.StatusFound, append(campaign, caught, spared)...)

	t.Log("A visitor reports a link, and its case leads to the campaign.")
	post[struct{}](t, visitor, http.StatusAccepted, "/api/v1/reports",
		`{"short_url":"<sho.example/`+campaign[0]+`?fbclid=1>","category":"phishing","email":"reporter@mail.test"}`)
	everyRedirectorAnswers(http.StatusFound, campaign[0])
	queue := get[harness.Page[queued]](t, moderator, moderation+"queue").Items
	require.Len(t, queue, 1)
	require.Equal(t, campaign[0], queue[0].Code)
	found := get[dossier](t, moderator, fmt.Sprint(moderation, "cases/", queue[0].ID))
	require.Equal(t, "bad.example", found.LandingDomain)
	assert.Equal(t, len(campaign)-1, found.Related.SameOwner.Count)

	t.Log("A dry run shows the reach, and one takedown stops it everywhere.")
	order := `{"destination_domain":"bad[.]example","category":"phishing","reason":"Fake bank sign-in","dry_run":%t}`
	assert.Equal(t, 13, post[takedown](t, moderator, http.StatusOK, moderation+"takedowns", fmt.Sprintf(order, true)).Matched)
	everyRedirectorAnswers(http.StatusFound, campaign...)
	done := post[takedown](t, moderator, http.StatusOK, moderation+"takedowns", fmt.Sprintf(order, false))
	assert.Equal(t, 13, done.Matched)
	everyRedirectorAnswers(http.StatusForbidden, append(campaign, caught)...)
	everyRedirectorAnswers(http.StatusFound, spared)
	assert.Empty(t, get[harness.Page[queued]](t, moderator, moderation+"queue").Items)
	mailed("reporter@mail.test", campaign[0])

	t.Log("The abuser cannot get it back.")
	assert.Equal(t, "disabled", abuser.Edit(campaign[1], harness.Draft{LongURL: "https://innocent.example/"}).Status)
	abuser.Delete(campaign[2])
	again := abuser.AwaitVerdict(abuser.Create(harness.Draft{LongURL: "https://login2.bad.example/bank"}).Code)
	assert.Equal(t, "disabled", again.Status)

	t.Log("An honest owner is told, appeals, and is restored.")
	mailed("member2@linkward.test", "appeal")
	appeal := post[identified](t, honest, http.StatusCreated, harness.LinksPath+"/"+caught+"/appeal", `{"message":"We only share their host."}`)
	post[struct{}](t, moderator, http.StatusOK, fmt.Sprint(moderation, "appeals/", appeal.ID, "/grant"), `{"reason":"A bakery"}`)
	everyRedirectorAnswers(http.StatusFound, caught)

	t.Log("The takedown is undone, except where something else stands.")
	moderator.Disable(campaign[3])
	post[struct{}](t, moderator, http.StatusOK, fmt.Sprint(moderation, "takedowns/", done.ID, "/undo"), `{"reason":"It was a drill"}`)
	everyRedirectorAnswers(http.StatusFound, campaign[0], campaign[4], again.Code, caught)
	everyRedirectorAnswers(http.StatusForbidden, campaign[3])

	t.Log("The audit log tells the story.")
	story := func(filter string) (actions []string) {
		for _, line := range slices.Backward(get[harness.Page[auditLine]](t, moderator, moderation+"audit?limit=1000&"+filter).Items) {
			actions = append(actions, line.Action)
		}
		return actions
	}
	assert.Equal(t, []string{"link.created", "link.judged", "link.rescan_requested", "link.taken_down", "link.takedown_undone"}, story("code="+campaign[0]))
	assert.Subset(t, story("code="+caught), []string{"link.taken_down", "appeal.filed", "link.restored", "appeal.granted"})
	assert.Subset(t, story("actor=moderator3@linkward.test"), []string{"takedown.started", "takedown.undone", "link.disabled"})
}
