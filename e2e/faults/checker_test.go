package faults

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	first  = "https://example.com/1"
	second = "https://example.com/2"
)

// at is a call of 10 ms that starts after so many seconds.
func at(seconds float64) Span {
	start := time.Duration(seconds * float64(time.Second))
	return Span{start, start + 10*time.Millisecond}
}

type step func(*History)

func wrote(seconds float64, action Action, outcome Outcome, destination string) step {
	return func(h *History) {
		h.Writes = append(h.Writes, Write{Span: at(seconds), Action: action, Outcome: outcome, Code: "abc", Destination: destination})
	}
}

func listed(h *History) { h.Writes[len(h.Writes)-1].Listed = true }

func saw(seconds float64, status int, location string) step {
	return func(h *History) {
		h.Visits = append(h.Visits, Visit{Span: at(seconds), Node: "near", Code: "abc", Status: status, Location: location})
	}
}

func cutOff(node string, from, to float64) step {
	return func(h *History) { h.Outages = append(h.Outages, Period{Span{at(from).Start, at(to).Start}, node}) }
}

func frozen(from, to float64) step {
	return func(h *History) { h.Freezes = append(h.Freezes, Period{Span{at(from).Start, at(to).Start}, "near"}) }
}

func ended(status, destination string, clicks int64) step {
	return func(h *History) { h.Final["abc"] = Stored{destination, status, clicks} }
}

func missing(h *History) { delete(h.Final, "abc") }

func takenDown(h *History) {
	wrote(10, Disable, Acknowledged, "")(h)
	ended("disabled", first, 0)(h)
}

func edited(h *History) {
	wrote(10, Edit, Acknowledged, second)(h)
	ended("active", second, 0)(h)
}

// historyOf starts from a link that was made and is still active.
func historyOf(steps ...step) History {
	h := History{Final: map[string]Stored{"abc": {Destination: first, Status: "active"}}}
	wrote(1, Create, Acknowledged, first)(&h)
	for _, step := range steps {
		step(&h)
	}
	return h
}

func TestCheckerAllows(t *testing.T) {
	for name, h := range map[string]History{
		"a counted redirect":                    historyOf(saw(2, 302, first), ended("active", first, 1)),
		"a lost click":                          historyOf(saw(2, 302, first)),
		"a click whose answer never came":       historyOf(saw(2, 0, ""), ended("active", first, 1)),
		"a redirect within the second":          historyOf(takenDown, saw(11, 302, first)),
		"a redirect during an outage":           historyOf(takenDown, cutOff("near", 9, 20), saw(19, 302, first)),
		"a redirect just after an outage":       historyOf(takenDown, cutOff("near", 9, 20), saw(21, 302, first)),
		"an outage that ended in a freeze":      historyOf(takenDown, cutOff("near", 9, 20), frozen(21, 30), saw(29, 302, first)),
		"the new destination":                   historyOf(edited, saw(20, 302, second)),
		"an unknown edit that took effect late": historyOf(wrote(5, Edit, Unknown, second), saw(20, 302, first), ended("active", second, 0)),
		"an unknown edit that overtook another": historyOf(edited, wrote(5, Edit, Unknown, first+"0"), ended("active", first+"0", 0)),
		"an unknown takedown without effect":    historyOf(wrote(5, Disable, Unknown, ""), saw(20, 302, first)),
		"an unknown deletion with effect":       historyOf(wrote(5, Delete, Unknown, ""), saw(20, 410, ""), missing),
		"a listed link that is stopped":         historyOf(listed, saw(2, 202, ""), saw(3, 403, ""), ended("disabled", first, 0)),
		"an error":                              historyOf(saw(2, 503, "")),
	} {
		t.Run(name, func(t *testing.T) { require.Empty(t, Check(h, Tally{})) })
	}
}

func TestCheckerFinds(t *testing.T) {
	for rule, cases := range map[Rule]map[string]History{
		LostWrite: {
			"a missing link": historyOf(missing),
			"a 404":          historyOf(cutOff("near", 1, 9), saw(5, 404, "")),
			"an edit":        historyOf(edited, ended("active", first, 0)),
			"a takedown":     historyOf(takenDown, ended("active", first, 0)),
			"a deletion":     historyOf(wrote(5, Delete, Acknowledged, "")),
		},
		PhantomWrite: {
			"a strange redirect":     historyOf(saw(2, 302, second)),
			"an edit not yet made":   historyOf(edited, saw(2, 302, second)),
			"a refused edit":         historyOf(wrote(5, Edit, Refused, second), ended("active", second, 0)),
			"a 403":                  historyOf(saw(2, 403, "")),
			"a 410":                  historyOf(saw(2, 410, "")),
			"a link disabled at end": historyOf(ended("disabled", first, 0)),
		},
		UnvettedRedirect: {
			"even in an outage": historyOf(listed, cutOff("near", 1, 9), saw(2, 302, first), ended("disabled", first, 0)),
			"after an edit":     historyOf(edited, listed, saw(10, 302, second), ended("disabled", second, 0)),
			"active at the end": historyOf(listed),
		},
		RevokedRedirect: {
			"after a takedown":         historyOf(takenDown, saw(11.1, 302, first)),
			"after an edit":            historyOf(edited, saw(11.1, 302, first)),
			"after a deletion":         historyOf(wrote(10, Delete, Acknowledged, ""), missing, saw(11.1, 302, first)),
			"in another node's outage": historyOf(takenDown, cutOff("far", 9, 20), saw(19, 302, first)),
			"before an outage":         historyOf(takenDown, cutOff("near", 15, 20), saw(14, 302, first)),
			"long after an outage":     historyOf(takenDown, cutOff("near", 9, 20), saw(23, 302, first)),
			"past the staleness":       historyOf(takenDown, cutOff("near", 9, 2000), saw(1000, 302, first)),
			"on thawing":               historyOf(takenDown, cutOff("near", 1, 2), frozen(9, 20), saw(19, 302, first)),
		},
		LeftPending: {
			"a known link":           historyOf(ended("pending", first, 0)),
			"an unacknowledged link": historyOf(func(h *History) { h.Final["xyz"] = Stored{Status: "pending"} }),
		},
		CountedTwice: {
			"a redirect": historyOf(saw(2, 302, first), ended("active", first, 2)),
			"an error":   historyOf(saw(2, 503, ""), ended("active", first, 1)),
		},
	} {
		for name, h := range cases {
			t.Run(string(rule)+"/"+name, func(t *testing.T) {
				found := Check(h, Tally{})
				require.Len(t, found, 1)
				require.Equal(t, rule, found[0].Rule)
			})
		}
	}
}

func TestCheckerWantsEnoughToJudge(t *testing.T) {
	h := historyOf(saw(2, 302, first), takenDown, saw(10.5, 403, ""), saw(12, 403, ""), saw(13, 503, ""),
		cutOff("near", 20, 30), saw(25, 403, ""), wrote(40, Delete, Unknown, ""), ended("disabled", first, 1))
	happened := Tally{Creations: 1, Takedowns: 1, Redirects: 1, RevokedVisits: 1, Clicks: 1}
	require.Equal(t, happened, Count(h))
	require.Empty(t, Check(h, happened))
	require.Equal(t, []Violation{{TooLittle, "1 visits of revoked links, and 2 are needed"}}, Check(h, Tally{RevokedVisits: 2}))
	require.Len(t, Check(History{}, minimum), 9)
}

func TestSabotageStillFitsTheProduct(t *testing.T) {
	for _, p := range sabotage {
		_, err := p.apply("../..")
		require.NoError(t, err)
	}
}
