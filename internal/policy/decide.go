package policy

import (
	"time"

	"linkward/internal/evidence"
	"linkward/internal/identity"
	"linkward/internal/link"
)

// Facts are what a verdict is drawn from.
type Facts struct {
	Signals []evidence.Signal
	Owner   identity.Account
	// Link is nil when a URL is checked by itself.
	Link *link.Link
	URL  string
	Now  time.Time
}

// Decide turns signals into a verdict.
func (p *Policy) Decide(facts Facts) evidence.Verdict {
	verdict := evidence.Verdict{Severity: evidence.Clean, PolicyHash: p.Hash}
	for _, signal := range facts.Signals {
		if signal.Name == evidence.Listed {
			verdict.Severity, verdict.Category, verdict.Rule = evidence.Harmful, signal.Category, "listed"
			verdict.Reason = "The destination is on a list of harmful sites."
			verdict.Evidence = append(verdict.Evidence, signal)
		}
	}
	return verdict
}
