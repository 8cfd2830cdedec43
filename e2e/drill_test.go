package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
	"linkward/internal/safety/safebrowsing/fakegoogle"
	"linkward/internal/testenv/fakeweb"
)

// drill is the real binary with every check on, against a web, a Google and a feed that the test steers.
type drill struct {
	t          *testing.T
	web        *fakeweb.Web
	google     *fakegoogle.Server
	feed       string
	deployment *harness.Deployment
	process    *harness.Process
	key        string
	owner      *harness.Client
}

func TestDrill(t *testing.T) {
	t.Parallel()
	d := newDrill(t)
	honest := d.honestLinks()

	t.Log("What is bad from the start never redirects.")
	d.web.Redirect("http://first.example/", "http://second.example/")
	d.web.Redirect("http://second.example/", "http://third.example/")
	d.web.Redirect("http://third.example/", "http://phish.example/login")
	d.web.Page("http://refresh.example/", `<meta http-equiv="refresh" content="0; url=http://feed-listed.example/">`)
	d.web.Redirect("http://shortener.example/bad", "http://phish.example/login")
	d.web.Redirect("http://boomerang.example/", "http://sho.example/abc")
	for destination, status := range map[string]string{
		"http://feed-listed.example/a": "disabled",
		"http://phish.example/login":   "disabled",
		"http://first.example/":        "disabled",
		"http://refresh.example/":      "disabled",
		"http://shortener.example/bad": "disabled",
		"http://boomerang.example/":    "warned",
		"http://gate.example/?u=" + url.QueryEscape("http://feed-listed.example/"): "disabled",
	} {
		code := d.owner.Create(harness.Draft{LongURL: destination}).Code
		require.Equal(t, status, d.owner.AwaitVerdict(code).Status, destination)
		d.requireStopped(code)
	}

	t.Log("A destination swapped by an edit is vetted like a new one.")
	swapped := d.owner.CreateActive("http://honest.example/").Code
	require.Equal(t, http.StatusFound, d.owner.Visit(swapped).Status)
	d.owner.Edit(swapped, harness.Draft{LongURL: "http://first.example/"})
	d.requireStopped(swapped)
	d.owner.AwaitStatus(swapped, "disabled")

	t.Log("A listing that comes an hour later reaches stored links, although no rescan is due.")
	d.web.Redirect("http://detour.example/", "http://later-in-feed.example/")
	laterInFeed, laterAtGoogle := d.owner.CreateActive("http://detour.example/").Code, d.owner.CreateActive("http://later.example/").Code
	d.deployment.Exec(`UPDATE revisions SET created_at = created_at - interval '1 hour'; UPDATE scans SET due_at = now() + interval '1 hour'`)
	d.writeFeed("feed-listed.example", "later-in-feed.example")
	d.google.List("http://later.example/", fakegoogle.Malware)
	for _, code := range []string{laterInFeed, laterAtGoogle} {
		d.owner.AwaitStatus(code, "disabled")
		d.requireStopped(code)
	}
	assert.Contains(t, d.owner.Visit(laterAtGoogle).Body, "Advisory provided by Google")
	assert.NotContains(t, d.owner.Visit(laterInFeed).Body, "Google")

	t.Log("A clean page that turns into a redirect is caught by its next rescan.")
	d.web.Page("http://turncoat.example/", "<p>Recipes</p>")
	turncoat := d.owner.CreateActive("http://turncoat.example/").Code
	d.web.Redirect("http://turncoat.example/", "http://phish.example/login")
	d.letEveryRescanFallDue()
	d.owner.AwaitStatus(turncoat, "disabled")
	d.requireStopped(turncoat)

	t.Log("A withdrawn entry frees its link, and honest links were never touched.")
	d.writeFeed("feed-listed.example")
	d.owner.AwaitStatus(laterInFeed, "active")
	for _, link := range honest {
		assert.Equal(t, link.LongURL, d.owner.Visit(link.Code).Header.Get("Location"))
	}
	for _, request := range d.google.Requests() {
		assert.NotContains(t, fmt.Sprint(request.Query), ".example", "only hash prefixes leave")
	}
	assert.NotContains(t, d.process.Stderr(), fakegoogle.Key)
}

func newDrill(t *testing.T) *drill {
	t.Helper()
	d := &drill{t: t, web: fakeweb.New(t), google: fakegoogle.New(t), feed: filepath.Join(t.TempDir(), "feed.txt")}
	d.writeFeed("feed-listed.example")
	d.google.List("http://phish.example/login", fakegoogle.Phishing)
	d.google.SetMinimumWait(time.Second)
	d.deployment = harness.Shared(t, "BASE_URL=http://sho.example", "FEEDS="+d.feed, "FEED_INTERVAL=1s",
		"PROBE=true", "PROBE_PROXY="+d.web.URL, "SAFEBROWSING_KEY="+fakegoogle.Key, "SAFEBROWSING_URL="+d.google.URL)
	d.key = d.deployment.Account("member")
	d.start()
	return d
}

func (d *drill) start() {
	d.process = d.deployment.Serve()
	d.owner = d.process.Client(d.key)
}

// honestLinks makes links that resemble the bad ones in all but harm.
func (d *drill) honestLinks() (links []harness.Link) {
	d.web.Page("http://honest.example/", "<p>Hello</p>")
	d.web.Page("http://phish.example/", "<p>The site whose one page was taken over</p>")
	d.web.Page("http://bank.example/", `<form><input type="password"></form>`)
	d.web.Page("http://moved.example/", `<meta http-equiv="refresh" content="0; url=http://honest.example/">`)
	d.web.Redirect("http://shortener.example/good", "http://honest.example/")
	d.web.Handle("http://no-bots.example/", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	for _, name := range []string{"honest", "phish", "bank", "moved", "no-bots", "dead"} {
		links = append(links, d.owner.CreateActive("http://"+name+".example/"))
	}
	return append(links, d.owner.CreateActive("http://shortener.example/good"))
}

func (d *drill) writeFeed(entries ...string) {
	draft := d.feed + ".new"
	require.NoError(d.t, os.WriteFile(draft, []byte(strings.Join(entries, "\n")), 0o600))
	require.NoError(d.t, os.Rename(draft, d.feed))
}

// letEveryRescanFallDue stands for the passing of time. The restart empties the caches, as time would.
func (d *drill) letEveryRescanFallDue() {
	d.process.Stop()
	d.deployment.Exec(`UPDATE scans SET due_at = now()`)
	d.start()
}

func (d *drill) requireStopped(code string) {
	d.t.Helper()
	require.Empty(d.t, d.owner.Visit(code).Header.Get("Location"))
}
