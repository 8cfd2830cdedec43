// Package safety vets destinations: checks give signals, the policy turns them into a verdict, and
// the vetter applies it to the link. Each check lives in a package below this one.
package safety

import (
	"context"

	"linkward/internal/evidence"
	"linkward/internal/urlkey"
)

// Check is one source of signals. It knows nothing of links or statuses.
type Check interface {
	// Source names the check in findings. It must be stable, and hold no secret.
	Source() string
	// Examine returns what the check sees in the subject. If it could not look at all of it, it
	// returns an error too: silence is read as "nothing found". The error is stored and shown to staff.
	Examine(ctx context.Context, subject Subject) ([]evidence.Signal, error)
}

// Subject is the URLs of one link, and why they are being looked at.
type Subject struct {
	Targets []Target
}

// Target is one URL.
type Target struct {
	URL string
	// Candidates are the list entries that would match the URL.
	Candidates []urlkey.Candidate
}
