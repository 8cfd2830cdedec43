// Package evidence holds what checks observe and what policy concludes from it. It does no I/O.
package evidence

import (
	"slices"
	"time"
)

// Signals that the rest of Linkward knows by name.
const (
	// Listed means that a threat source names the URL.
	Listed = "listed"
	// Allowed means that the operator's allow list names the URL.
	Allowed = "allowed"
)

// Signal is one observation about one URL. It says nothing of what should happen to a link.
type Signal struct {
	Source string `json:"source" doc:"The check that made the observation."`
	Name   string `json:"name" doc:"The kind of observation, such as listed."`
	URL    string `json:"url" doc:"The destination, or the hop, that it concerns."`
	// Subject stays the same when the URL varies in ways that do not matter to the observation.
	Subject  string   `json:"subject,omitempty" doc:"What was recognised, such as a list's entry."`
	Category Category `json:"category,omitempty"`
	Detail   string   `json:"detail" doc:"The observation in one sentence."`
}

// Fingerprint is equal for two signals exactly when the second tells a moderator nothing new.
func (s Signal) Fingerprint() string {
	subject := s.Subject
	if subject == "" {
		subject = s.URL
	}
	return s.Source + " " + s.Name + " " + subject
}

// Hop is a URL that a visitor of a link may be taken to.
type Hop struct {
	URL string `json:"url"`
	Via string `json:"via" doc:"How the hop was reached."`
}

// ViaDestination marks the first hop of every chain.
const ViaDestination = "destination"

// Failure is a check that gave no answer.
type Failure struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
}

// Findings is all that one scan learnt about a destination.
type Findings struct {
	At       time.Time `json:"at,omitzero"`
	Hops     []Hop     `json:"hops,omitempty"`
	Checks   []string  `json:"checks,omitempty" doc:"The checks that answered."`
	Failures []Failure `json:"failures,omitempty"`
	Signals  []Signal  `json:"signals,omitempty"`
}

// Complete reports whether every check answered. Only then does the absence of a signal mean anything.
func (f Findings) Complete() bool { return len(f.Failures) == 0 }

// Consulted reports whether the named check answered.
func (f Findings) Consulted(source string) bool { return slices.Contains(f.Checks, source) }
