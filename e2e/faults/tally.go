package faults

import (
	"fmt"
	"net/http"
)

// Tally is how much of a history could have shown a broken promise. Its writes are the acknowledged ones.
type Tally struct {
	Creations, Edits, Takedowns, Deletions int
	Redirects                              int
	// ListedVisits were answered, for links that had been given a listed destination.
	ListedVisits int
	// RevokedVisits were answered, and bound by a revocation.
	RevokedVisits int
	Clicks        int
	Faults        int
}

// Count sums a history up.
func Count(h History) Tally {
	done := map[Action]int{}
	for _, w := range h.Writes {
		if w.Outcome == Acknowledged {
			done[w.Action]++
		}
	}
	tally := Tally{Creations: done[Create], Edits: done[Edit], Takedowns: done[Disable], Deletions: done[Delete], Faults: len(h.Faults)}
	links := linksOf(h)
	for _, visit := range h.Visits {
		if visit.Status == 0 || visit.Status >= http.StatusInternalServerError {
			continue
		}
		if visit.Status == http.StatusFound {
			tally.Redirects++
		}
		link, bound := links[visit.Code], h.boundFor(visit)
		if _, listed := link.first(func(w Write) bool { return w.Listed && w.Outcome == Acknowledged && w.End < visit.Start }); listed {
			tally.ListedVisits++
		}
		if _, revoked := link.first(func(w Write) bool { return w.revokes(link[0]) && w.End+bound < visit.Start }); revoked {
			tally.RevokedVisits++
		}
	}
	for _, stored := range h.Final {
		tally.Clicks += int(stored.Clicks)
	}
	return tally
}

func (t Tally) lacks(minimum Tally) (lacks []string) {
	need := func(what string, got, least int) {
		if got < least {
			lacks = append(lacks, fmt.Sprintf("%d %s, and %d are needed", got, what, least))
		}
	}
	need("creations", t.Creations, minimum.Creations)
	need("edits", t.Edits, minimum.Edits)
	need("takedowns", t.Takedowns, minimum.Takedowns)
	need("deletions", t.Deletions, minimum.Deletions)
	need("redirects", t.Redirects, minimum.Redirects)
	need("visits of listed links", t.ListedVisits, minimum.ListedVisits)
	need("visits of revoked links", t.RevokedVisits, minimum.RevokedVisits)
	need("counted clicks", t.Clicks, minimum.Clicks)
	need("faults", t.Faults, minimum.Faults)
	return lacks
}
