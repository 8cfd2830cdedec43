package safebrowsing

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/safety/safebrowsing/fakegoogle"
	"linkward/internal/testenv"
)

func setupLists(t *testing.T) (*fakegoogle.Server, *Check) {
	t.Helper()
	google, check := setup(t)
	check.lists = NewLists(testenv.DB(t))
	return google, check
}

// refresh uses a new updater each time, as after a restart.
func refresh(t *testing.T, check *Check) (generation int64, failure error) {
	t.Helper()
	failure = NewUpdater(check.lists.db, check.client).UpdateDue(t.Context())
	generation, err := check.lists.Sync(t.Context())
	require.NoError(t, err)
	return generation, failure
}

func mustRefresh(t *testing.T, check *Check) int64 {
	t.Helper()
	generation, err := refresh(t, check)
	require.NoError(t, err)
	return generation
}

func TestListsSpareSearches(t *testing.T) {
	google, check := setupLists(t)
	google.List(bad, fakegoogle.Phishing)
	for _, url := range []string{bad, "http://famous.example/", "http://known.example/"} {
		google.MarkLikelySafe(url)
	}
	mustRefresh(t, check)

	assert.Empty(t, examine(t, check, familiar(good)))
	assert.Empty(t, examine(t, check, fresh("http://famous.example/page")))
	assert.Empty(t, google.Searches())

	assert.Len(t, examine(t, check, fresh(bad+"page")), 1, "the Global Cache does not overrule a threat list")
	assert.Len(t, google.Searches()[0].Query["hashPrefixes"], 1)

	google.List(good, fakegoogle.Malware)
	assert.Len(t, examine(t, check, fresh(good)), 1, "a new link does not wait for the lists")
	assert.Len(t, examine(t, check, familiar(good)), 1, "lagging lists do not undo a match")

	check.lists.current()[0].confirmedAt = time.Now().Add(-ListLifetime - time.Minute)
	google.List("http://late.example/", fakegoogle.Phishing)
	assert.Len(t, examine(t, check, familiar("http://late.example/")), 1, "old lists clear nothing")
}

func TestPartialUpdatesOverruleTheCache(t *testing.T) {
	google, check := setupLists(t)
	for i := range 50 {
		google.List(fmt.Sprintf("http://%d.example/", i), fakegoogle.Phishing)
	}
	google.List(bad, fakegoogle.Phishing)
	before := mustRefresh(t, check)
	assert.Equal(t, before, mustRefresh(t, check), "no change, no announcement")
	assert.Empty(t, examine(t, check, fresh(good)))
	assert.Len(t, examine(t, check, fresh(bad)), 1)

	old, asked := check.lists.current()[0].entries, len(google.Requests())
	google.Unlist(bad)
	google.Unlist("http://7.example/")
	google.List(good, fakegoogle.Phishing)
	assert.Equal(t, before+1, mustRefresh(t, check))
	assert.Len(t, google.Requests(), asked+listCount, "nothing is downloaded whole")
	assert.Len(t, old.changedPrefixes(check.lists.current()[0].entries), 3)
	assert.Len(t, examine(t, check, familiar(good)), 1)
	assert.Empty(t, examine(t, check, familiar(bad)))
}

func TestAWrongChecksum(t *testing.T) {
	google, check := setupLists(t)
	mustRefresh(t, check)
	google.List(bad, fakegoogle.Phishing)
	google.SpoilChecksums(1)
	mustRefresh(t, check)
	requests := google.Requests()[listCount:]
	assert.True(t, requests[0].Query.Has("version"))
	assert.Equal(t, requests[0].Path, requests[1].Path)
	assert.False(t, requests[1].Query.Has("version"))

	google.Unlist(bad)
	google.SpoilChecksums(2)
	_, err := refresh(t, check)
	assert.ErrorIs(t, err, errOutOfStep)
	assert.Equal(t, 1, check.lists.current()[0].entries.len(), "the last good copy stays")
}

func TestListsAreDownloadedOnce(t *testing.T) {
	google, check := setupLists(t)
	google.SetMinimumWait(time.Hour)
	google.List(bad, fakegoogle.Malware)
	mustRefresh(t, check)

	other := NewCheck(check.client, nil, NewLists(check.lists.db))
	mustRefresh(t, other)
	assert.Empty(t, examine(t, other, familiar(good)))
	assert.Len(t, google.Requests(), listCount)
	assert.Len(t, examine(t, other, familiar(bad)), 1)
}

func TestWithoutListsEverythingIsSearchedFor(t *testing.T) {
	for name, spoil := range map[string]func(*fakegoogle.Server){
		"none offered": func(google *fakegoogle.Server) { google.OfferLists(false) },
		"empty bodies": func(google *fakegoogle.Server) { google.Fail(fakegoogle.Nonsense("")) },
	} {
		t.Run(name, func(t *testing.T) {
			google, check := setupLists(t)
			google.List(bad, fakegoogle.Malware)
			spoil(google)
			_, err := refresh(t, check)
			require.Error(t, err)
			mustRefresh(t, check)
			assert.Len(t, google.Requests(), listCount, "it backs off")
			google.Recover()
			assert.Len(t, examine(t, check, familiar(bad)), 1)
		})
	}
}

func TestBackOff(t *testing.T) {
	assert.InDelta(t, 22.5, backOff(0).Minutes(), 7.5)
	assert.InDelta(t, 90, backOff(2).Minutes(), 30)
	assert.Equal(t, 24*time.Hour, backOff(1000))
}

const listCount = int(globalCache) + 1
