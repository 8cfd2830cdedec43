package main

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyAnswerButTheRedirectFailsARun(t *testing.T) {
	const redirectBytes = 200
	require.NoError(t, loadResult{Answers: 10, Bytes: 2000}.checkAllRedirects(redirectBytes))
	for name, result := range map[string]loadResult{
		"nothing answered":   {},
		"an error":           {Answers: 10, Bytes: 2000, ErrorAnswers: 1},
		"a reset connection": {Answers: 10, Bytes: 2000, SocketErrors: 1},
		"one page":           {Answers: 10, Bytes: 3500},
	} {
		assert.Error(t, result.checkAllRedirects(redirectBytes), name)
	}
}

func TestLostAndDoubledClicksFailARun(t *testing.T) {
	ledger := clickLedger{answered: 1000, unseen: 64}
	for counted, passes := range map[int64]bool{999: false, 1000: true, 1064: true, 1065: false} {
		assert.Equal(t, passes, ledger.check(counted) == nil, "%d counted", counted)
	}
}

func TestAVisitWantsA302ToTheDestination(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "https://right.example/")
		if r.URL.Path != "/page" {
			w.WriteHeader(http.StatusFound)
		}
	}))
	defer server.Close()
	target := &process{address: server.Listener.Addr().String()}

	require.NoError(t, visitAll(t.Context(), target, []seeded{{code: "a", destination: "https://right.example/"}}))
	require.ErrorContains(t, visitAll(t.Context(), target, []seeded{{code: "a", destination: "https://other.example/"}}), "want 302 to")
	require.ErrorContains(t, visitAll(t.Context(), target, []seeded{{code: "page", destination: "https://right.example/"}}), "got 200")
	require.ErrorContains(t, visitAll(t.Context(), target, []seeded{{code: "a", disabled: true}}), "want 403")
}

func TestSeededLinksHaveDistinctCodesAndOneLength(t *testing.T) {
	const count = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	codes := map[string]bool{}
	for i := range count {
		codes[strings.ToLower(randomCode(random, i))] = true
		require.Len(t, randomDestination(random), destinationLength)
	}
	assert.Len(t, codes, count)
}

func TestSummaryIsTheMedianAndTheSpread(t *testing.T) {
	assert.Equal(t, "2.0 (1.0 to 9.0)", samples{9, 1, 2}.summary(1))
	assert.Equal(t, "1.25 (0.50 to 2.00)", samples{1, 8}.over(samples{2, 4}).summary(2))
}

func TestAnyAnswerButThe404FailsAFlood(t *testing.T) {
	require.NoError(t, loadResult{Answers: 100, ErrorAnswers: 100, Bytes: 20_050}.checkAllNotFound(200, 1))
	for name, result := range map[string]loadResult{
		"nothing answered": {},
		"a redirect":       {Answers: 100, ErrorAnswers: 99, Bytes: 20_000},
		"shorter pages":    {Answers: 100, ErrorAnswers: 100, Bytes: 19_990},
		"longer pages":     {Answers: 100, ErrorAnswers: 100, Bytes: 21_000},
	} {
		assert.Error(t, result.checkAllNotFound(200, 1), name)
	}
}

func TestAStallIsChargedForTheQueueBehindIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		done, stall := make(chan struct{}), 300*time.Millisecond
		time.AfterFunc(350*time.Millisecond, func() { close(done) })
		waits, err := offer(t.Context(), 10, done, []func(context.Context) error{func(context.Context) error {
			time.Sleep(stall)
			stall = 0
			return nil
		}})
		require.NoError(t, err)
		assert.Equal(t, samples{300, 200, 100, 0, 0}, waits)
	})
}
