// Package faults runs a deployment of real processes under load while breaking it, records what every
// caller saw, and checks that record against Linkward's promises.
package faults

import (
	"sync"
	"time"
)

// Span is when something began and ended, counted from the start of the run.
type Span struct{ Start, End time.Duration }

// Action is what a write asks for.
type Action string

// The writes of the workload.
const (
	Create  Action = "creation"
	Edit    Action = "edit"
	Disable Action = "takedown"
	Delete  Action = "deletion"
)

// Outcome is what a writer knows of its call.
type Outcome string

// An Unknown write may take effect at any time after its start, or never.
const (
	Acknowledged Outcome = "acknowledged"
	Refused      Outcome = "refused"
	Unknown      Outcome = "unknown"
)

// Write is a call that changes a link.
type Write struct {
	Span
	Action  Action
	Outcome Outcome
	// Code is empty for a creation that was not acknowledged.
	Code string
	// Destination is never used twice, so a redirect names the write that it obeys.
	Destination string
	// Listed says that the destination has been on a feed since before the run.
	Listed bool
}

// Visit is a GET of a short link. Its Status is 0 if no answer came.
type Visit struct {
	Span
	Node, Code string
	Status     int
	Location   string
}

// Period is a time during which something held for one process.
type Period struct {
	Span
	Node string
}

// Fault is one deed of the nemesis.
type Fault struct {
	Span
	Name string
}

// Stored is a link as the API lists it after everything has healed.
type Stored struct {
	Destination, Status string
	Clicks              int64
}

// History is all that a run saw.
type History struct {
	Writes []Write
	Visits []Visit
	Faults []Fault
	// Outages are the connections to PostgreSQL, made along a redirector's route, that failed or were slow.
	Outages []Period
	Freezes []Period
	// Final is by code, and lacks deleted links.
	Final map[string]Stored
}

// recorder lets many goroutines add to a history.
type recorder struct {
	began time.Time

	mu      sync.Mutex
	history History
}

func (r *recorder) now() time.Duration { return time.Since(r.began) }

func (r *recorder) since(start time.Duration) Span { return Span{Start: start, End: r.now()} }

func (r *recorder) add(change func(*History)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.history)
}

// snapshot may share memory with the recorder, which only appends.
func (r *recorder) snapshot() History {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.history
}
